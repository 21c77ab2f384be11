using Polyloom, Test
using Polyloom.LibPolyloom

@testset "the library is the one that the layer was generated for" begin
    @test Polyloom.library_version() == Base.get_pkgversion_from_path(Polyloom.PACKAGE_ROOT)
    library = Libc.Libdl.dlopen(LibPolyloom.library)
    functions = filter(name -> getglobal(LibPolyloom, name) isa Function, names(LibPolyloom))
    @test length(functions) > 100
    @test isempty(filter(f -> isnothing(Libc.Libdl.dlsym(library, f; throw_error=false)),
                         functions))
end

@testset "element types have the library's sizes" begin
    types = Polyloom.ELEMENT_TYPES
    @test plm_dtype_size.(Polyloom.dtype_code.(types)) == sizeof.(types)
end

@testset "settings" begin
    set_setting("POLYLOOM_NO_CACHE", true)
    @test setting_is_on("POLYLOOM_NO_CACHE")
    set_setting("POLYLOOM_NO_CACHE", nothing)
    @test !setting_is_on("POLYLOOM_NO_CACHE")
    @test_throws PolyloomError set_setting("POLYLOOM_NOTHING", 1)
    @test cache_folder() == ENV["POLYLOOM_CACHE_DIR"]
end

@testset "every function of the ABI has a wrapper" begin
    sources = [read(joinpath(folder, file), String)
               for (folder, _, files) in walkdir(dirname(pathof(Polyloom)))
               for file in files if file != "LibPolyloom.jl"]
    used = Set(Symbol(found.match) for source in sources for found in eachmatch(r"plm_\w+", source))
    # Julia has its own way to do what these do.
    needless = (:plm_make_kernel, :plm_kernel_retain, :plm_program_retain, :plm_dtype_name,
                :plm_dtype_size, :plm_builder_parse_shape, :plm_builder_parse_strides,
                :plm_call_find, :plm_call_set_device, :plm_report_field)
    functions = filter(name -> getglobal(LibPolyloom, name) isa Function, names(LibPolyloom))
    @test setdiff(functions, used, needless) == []
end
