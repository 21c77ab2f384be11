export generate_code, Code, compile, Program, address, is_optimized

"Generated text: the `source`, its `header`, and the `name` of its function."
struct Code
    source::String
    header::String
    name::Symbol
end

Base.print(io::IO, code::Code) = print(io, code.source)
Base.show(io::IO, code::Code) =
    print(io, "Code of ", code.name, ", ", sizeof(code.source), " bytes")
Base.show(io::IO, ::MIME"text/plain", code::Code) = print(io, chomp(code.source))

"""
    generate_code(kernel; target=:c, fast_math=false, shaped=false)

The kernel's [`Code`](@ref). `shaped` gives source that a C compiler gets through quickly.
"""
function generate_code(kernel::Kernel; target::Name=:c, fast_math::Bool=false, shaped::Bool=false)
    flags = flag(fast_math, PLM_FAST_MATH) | flag(shaped, PLM_SHAPED)
    code = new_handle(plm_code, plm_code_free, plm_generate_code, kernel, target, flags)
    GC.@preserve code begin
        source = unsafe_string(pointer(plm_code_source(code)), plm_code_source_length(code))
        return Code(source, unsafe_string(plm_code_header(code)),
                    Symbol(unsafe_string(plm_code_function(code))))
    end
end

"A loaded program, with a `plm_call` for each thread that is not using its own just now."
struct Executable <: Wrapper{plm_program}
    handle::Handle{plm_program}
    idle_calls::Vector{Union{Nothing,Handle{plm_call}}}
end

new_executable(f, arguments...) =
    Executable(new_handle(plm_program, plm_program_release, f, arguments...),
               fill(nothing, Threads.maxthreadid()))

"How far the arrays of a call are from being contiguous."
@enum Spacing DENSE DENSE_COLUMNS STRIDED

"What [`compile`](@ref) was given, for compiling it again with other strides."
struct Recipe
    kernel::Kernel
    target::Union{String,Device}
    flags::Cuint
end

build(recipe::Recipe, kernel::Kernel) = new_executable(
    recipe.target isa Device ? plm_compile_on : plm_compile, kernel, recipe.target, recipe.flags)

"""
    Program

A compiled kernel. It is called with its arguments as keywords, and gives its outputs as a named
tuple. Sizes come from the arrays, and outputs that are not passed are allocated and zeroed. Each
call checks types, shapes, strides, overlap, assumptions and bounds. One that passes every output
allocates nothing.

The type holds the signature, so calls are type-stable wherever the program's type is known.
"""
mutable struct Program{Names,Types,Flags} <: Wrapper{plm_program}
    const handle::Handle{plm_program}
    const dense::Executable
    const recipe::Union{Nothing,Recipe}
    # Compiled when the first view needs them.
    @atomic dense_columns::Union{Nothing,Base.RefValue{Executable}}
    @atomic strided::Union{Nothing,Base.RefValue{Executable}}
end

function Program(dense::Executable, recipe::Union{Nothing,Recipe})
    signature = arguments(dense)
    names = [v.name for v in signature]
    types = Type[v.role === :array ? Array{v.eltype,length(v.shape)} : v.eltype for v in signature]
    flags = [(:output in v.flags, is_contiguous(v)) for v in signature]
    type = Program{(names...,),Tuple{types...},(flags...,)}
    return type(dense.handle, dense, recipe, nothing, nothing)
end

is_contiguous(v::Variable) =
    :fortran_order in v.flags && !(:any_strides in v.flags) && !isempty(v.shape)

"""
    compile(kernel; target=:c, device, fast_math=false, tiered=false)

The kernel as a [`Program`](@ref), from the cache or else from the C compiler. A `tiered` program
starts with a quick build and switches to the optimised one, which `wait` waits for. A
[`Device`](@ref) takes the place of the `target`.
"""
function compile(kernel::Kernel; target::Name=:c, device::Union{Nothing,Device}=nothing,
                 fast_math::Bool=false, tiered::Bool=false)
    flags = flag(fast_math, PLM_FAST_MATH) | flag(tiered, PLM_TIERED)
    recipe = Recipe(kernel, something(device, string(target)), flags)
    return Program(build(recipe, kernel), recipe)
end

"The same kernel with open strides. They are added after the other arguments."
function compile_for_views(recipe::Recipe, spacing::Spacing)
    kernel = recipe.kernel
    for array in filter(is_contiguous, arguments(kernel))
        tags = fill("stride:auto", length(array.shape))
        spacing == DENSE_COLUMNS && (tags[1] = "stride:1")
        kernel = tag_array_axes(kernel, array.name, tags)
    end
    return build(recipe, kernel)
end

function executable_for(program::Program, spacing::Spacing)
    recipe = program.recipe
    (spacing == DENSE || isnothing(recipe)) && return program.dense
    field = spacing == STRIDED ? :strided : :dense_columns
    known = getfield(program, field, :acquire)
    isnothing(known) || return known[]
    return setfield!(program, field, Ref(compile_for_views(recipe, spacing)), :release)[]
end

arguments(program::Wrapper{plm_program}) = GC.@preserve program variables(
    plm_program_signature(program), plm_kernel_argument_count, plm_kernel_argument)

Base.nameof(program::Program) =
    GC.@preserve program Symbol(unsafe_string(plm_kernel_name(plm_program_signature(program))))
Base.show(io::IO, program::Program) = show_call(io, "Program", nameof(program), arguments(program))
Base.wait(program::Program) = check(plm_program_wait(program))

"False while a tiered program still runs its quick code."
is_optimized(program::Program) = plm_program_is_optimized(program) != 0

"The plain C function, which checks nothing. It is valid as long as the program is kept alive."
address(program::Program) = plm_program_address(program)

to_bytes(program::Program) = serialized(plm_program_serialize, program)

from_bytes(::Type{Program}, bytes::AbstractVector{UInt8}) = Program(
    new_executable(plm_program_deserialize, convert(Vector{UInt8}, bytes), length(bytes)), nothing)
