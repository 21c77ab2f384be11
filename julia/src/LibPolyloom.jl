# Generated from capi/include/polyloom.h by `./dev generate`. Do not edit.

"The C ABI, name for name. polyloom.h gives the contracts."
module LibPolyloom

# Polyloom sets this to the library's path before the first call.
library::String = ""

"""
    @shielded library.f(x::T)::R

A `@ccall` that may take long, so other threads collect garbage without waiting for it. isl shares
GMP with Julia, whose allocator there can start a collection or deliver Ctrl-C. Finalizers must not
run on a thread that others do not wait for, and no exception may cross the library's frames, so
both are put off until the call returns.
"""
macro shielded(call)
    return esc(quote
        GC.enable_finalizers(false)
        Base.sigatomic_begin()
        try
            @ccall gc_safe=true $call
        finally
            GC.enable_finalizers(true)
            Base.sigatomic_end()
        end
    end)
end

const plm_status = Cuint
const PLM_OK = plm_status(0)
const PLM_ERROR_MEMORY = plm_status(1)
const PLM_ERROR_USAGE = plm_status(2)
const PLM_ERROR_SYNTAX = plm_status(3)
const PLM_ERROR_NAME = plm_status(4)
const PLM_ERROR_TYPE = plm_status(5)
const PLM_ERROR_SHAPE = plm_status(6)
const PLM_ERROR_BOUNDS = plm_status(7)
const PLM_ERROR_DEPENDENCE = plm_status(8)
const PLM_ERROR_TRANSFORM = plm_status(9)
const PLM_ERROR_LIMIT = plm_status(10)
const PLM_ERROR_COMPILER = plm_status(11)
const PLM_ERROR_ARGUMENT = plm_status(12)
const PLM_ERROR_FORMAT = plm_status(13)
const PLM_ERROR_CANCELLED = plm_status(14)
const PLM_ERROR_INTERNAL = plm_status(15)
const PLM_ERROR_CACHE = plm_status(16)
const PLM_ERROR_DEVICE = plm_status(17)

const plm_dtype = Cuint
const PLM_DTYPE_AUTO = plm_dtype(0)
const PLM_BOOL = plm_dtype(1)
const PLM_INT8 = plm_dtype(2)
const PLM_INT16 = plm_dtype(3)
const PLM_INT32 = plm_dtype(4)
const PLM_INT64 = plm_dtype(5)
const PLM_UINT8 = plm_dtype(6)
const PLM_UINT16 = plm_dtype(7)
const PLM_UINT32 = plm_dtype(8)
const PLM_UINT64 = plm_dtype(9)
const PLM_FLOAT32 = plm_dtype(10)
const PLM_FLOAT64 = plm_dtype(11)
const PLM_COMPLEX64 = plm_dtype(12)
const PLM_COMPLEX128 = plm_dtype(13)

const PLM_MAX_RANK = 32

plm_version() =
    @ccall library.plm_version()::Cstring

plm_error_message() =
    @ccall library.plm_error_message()::Cstring

plm_free(memory) =
    @ccall library.plm_free(memory::Ptr{Cvoid})::Cvoid

plm_dtype_name(dtype) =
    @ccall library.plm_dtype_name(dtype::plm_dtype)::Cstring

plm_dtype_size(dtype) =
    @ccall library.plm_dtype_size(dtype::plm_dtype)::Csize_t

const plm_progress = Ptr{Cvoid}

plm_set_progress(callback, user) =
    @ccall library.plm_set_progress(callback::plm_progress, user::Ptr{Cvoid})::Cvoid

abstract type plm_builder end

abstract type plm_expr end

abstract type plm_kernel end

const plm_role = Cuint
const PLM_ARRAY = plm_role(0)
const PLM_VALUE = plm_role(1)
const PLM_TEMPORARY = plm_role(2)

const plm_address_space = Cuint
const PLM_SPACE_AUTO = plm_address_space(0)
const PLM_SPACE_PRIVATE = plm_address_space(1)
const PLM_SPACE_LOCAL = plm_address_space(2)
const PLM_SPACE_GLOBAL = plm_address_space(3)

const plm_variable_flag = Cuint
const PLM_FORTRAN_ORDER = plm_variable_flag(1)
const PLM_ANY_STRIDES = plm_variable_flag(2)
const PLM_ANY_OFFSET = plm_variable_flag(4)
const PLM_READ_ONLY = plm_variable_flag(8)
const PLM_INPUT = plm_variable_flag(16)
const PLM_OUTPUT = plm_variable_flag(32)
const PLM_ANY_EXTENT = plm_variable_flag(64)
const PLM_ONE_BASED = plm_variable_flag(128)
const PLM_IN_BOUNDS = plm_variable_flag(256)

const plm_op = Cuint
const PLM_OP_ADD = plm_op(0)
const PLM_OP_SUBTRACT = plm_op(1)
const PLM_OP_MULTIPLY = plm_op(2)
const PLM_OP_AND = plm_op(3)
const PLM_OP_OR = plm_op(4)
const PLM_OP_DIVIDE = plm_op(5)
const PLM_OP_FLOOR_DIVIDE = plm_op(6)
const PLM_OP_MODULO = plm_op(7)
const PLM_OP_POWER = plm_op(8)
const PLM_OP_EQUAL = plm_op(9)
const PLM_OP_NOT_EQUAL = plm_op(10)
const PLM_OP_LESS = plm_op(11)
const PLM_OP_LESS_EQUAL = plm_op(12)
const PLM_OP_GREATER = plm_op(13)
const PLM_OP_GREATER_EQUAL = plm_op(14)
const PLM_OP_BIT_AND = plm_op(15)
const PLM_OP_BIT_OR = plm_op(16)
const PLM_OP_BIT_XOR = plm_op(17)
const PLM_OP_SHIFT_LEFT = plm_op(18)
const PLM_OP_SHIFT_RIGHT = plm_op(19)
const PLM_OP_NEGATE = plm_op(20)
const PLM_OP_NOT = plm_op(21)
const PLM_OP_BIT_NOT = plm_op(22)
const PLM_OP_SELECT = plm_op(23)

const plm_reduction = Cuint
const PLM_REDUCE_SUM = plm_reduction(0)
const PLM_REDUCE_PRODUCT = plm_reduction(1)
const PLM_REDUCE_MIN = plm_reduction(2)
const PLM_REDUCE_MAX = plm_reduction(3)

plm_builder_new(out, name) =
    @shielded library.plm_builder_new(out::Ptr{Ptr{plm_builder}}, name::Cstring)::plm_status

plm_builder_free(builder) =
    @ccall library.plm_builder_free(builder::Ptr{plm_builder})::Cvoid

plm_builder_status(builder) =
    @shielded library.plm_builder_status(builder::Ptr{plm_builder})::plm_status

plm_builder_finish(out, builder) =
    @shielded library.plm_builder_finish(out::Ptr{Ptr{plm_kernel}}, builder::Ptr{plm_builder})::plm_status

plm_expr_int(builder, value) =
    @ccall library.plm_expr_int(builder::Ptr{plm_builder}, value::Int64)::Ptr{plm_expr}

plm_expr_real(builder, value) =
    @ccall library.plm_expr_real(builder::Ptr{plm_builder}, value::Cdouble)::Ptr{plm_expr}

plm_expr_complex(builder, real, imaginary) =
    @ccall library.plm_expr_complex(builder::Ptr{plm_builder}, real::Cdouble, imaginary::Cdouble)::Ptr{plm_expr}

plm_expr_bool(builder, value) =
    @ccall library.plm_expr_bool(builder::Ptr{plm_builder}, value::Cint)::Ptr{plm_expr}

plm_expr_name(builder, name) =
    @ccall library.plm_expr_name(builder::Ptr{plm_builder}, name::Cstring)::Ptr{plm_expr}

plm_expr_index(builder, array, rank, indices) =
    @ccall library.plm_expr_index(builder::Ptr{plm_builder}, array::Cstring, rank::Cint, indices::Ptr{Ptr{plm_expr}})::Ptr{plm_expr}

plm_expr_apply(builder, op, count, operands) =
    @ccall library.plm_expr_apply(builder::Ptr{plm_builder}, op::plm_op, count::Cint, operands::Ptr{Ptr{plm_expr}})::Ptr{plm_expr}

plm_expr_call(builder, callee, count, arguments) =
    @ccall library.plm_expr_call(builder::Ptr{plm_builder}, callee::Cstring, count::Cint, arguments::Ptr{Ptr{plm_expr}})::Ptr{plm_expr}

plm_expr_cast(builder, dtype, value) =
    @ccall library.plm_expr_cast(builder::Ptr{plm_builder}, dtype::plm_dtype, value::Ptr{plm_expr})::Ptr{plm_expr}

plm_expr_reduce(builder, reduction, inames, body) =
    @ccall library.plm_expr_reduce(builder::Ptr{plm_builder}, reduction::plm_reduction, inames::Cstring, body::Ptr{plm_expr})::Ptr{plm_expr}

plm_expr_parse(builder, text) =
    @ccall library.plm_expr_parse(builder::Ptr{plm_builder}, text::Cstring)::Ptr{plm_expr}

plm_builder_add_domain(builder, text) =
    @shielded library.plm_builder_add_domain(builder::Ptr{plm_builder}, text::Cstring)::plm_status

plm_builder_add_range(builder, iname, start, stop) =
    @shielded library.plm_builder_add_range(builder::Ptr{plm_builder}, iname::Cstring, start::Ptr{plm_expr}, stop::Ptr{plm_expr})::plm_status

plm_builder_assume(builder, text) =
    @shielded library.plm_builder_assume(builder::Ptr{plm_builder}, text::Cstring)::plm_status

plm_builder_add_loop_priority(builder, inames) =
    @shielded library.plm_builder_add_loop_priority(builder::Ptr{plm_builder}, inames::Cstring)::plm_status

plm_builder_set_seq_dependencies(builder, enabled) =
    @shielded library.plm_builder_set_seq_dependencies(builder::Ptr{plm_builder}, enabled::Cint)::plm_status

plm_builder_set_join_blocks(builder, enabled) =
    @shielded library.plm_builder_set_join_blocks(builder::Ptr{plm_builder}, enabled::Cint)::plm_status

plm_builder_declare(builder, name, role, dtype, flags) =
    @shielded library.plm_builder_declare(builder::Ptr{plm_builder}, name::Cstring, role::plm_role, dtype::plm_dtype, flags::Cuint)::plm_status

plm_builder_infer_arguments(builder) =
    @shielded library.plm_builder_infer_arguments(builder::Ptr{plm_builder})::plm_status

plm_builder_infer_argument(builder, name) =
    @shielded library.plm_builder_infer_argument(builder::Ptr{plm_builder}, name::Cstring)::plm_status

plm_builder_set_inferred_flags(builder, flags) =
    @shielded library.plm_builder_set_inferred_flags(builder::Ptr{plm_builder}, flags::Cuint)::plm_status

plm_builder_set_shape(builder, name, rank, extents) =
    @shielded library.plm_builder_set_shape(builder::Ptr{plm_builder}, name::Cstring, rank::Cint, extents::Ptr{Ptr{plm_expr}})::plm_status

plm_builder_parse_shape(builder, name, text) =
    @shielded library.plm_builder_parse_shape(builder::Ptr{plm_builder}, name::Cstring, text::Cstring)::plm_status

plm_builder_set_strides(builder, name, rank, strides) =
    @shielded library.plm_builder_set_strides(builder::Ptr{plm_builder}, name::Cstring, rank::Cint, strides::Ptr{Ptr{plm_expr}})::plm_status

plm_builder_parse_strides(builder, name, text) =
    @shielded library.plm_builder_parse_strides(builder::Ptr{plm_builder}, name::Cstring, text::Cstring)::plm_status

plm_builder_set_offset(builder, name, offset) =
    @shielded library.plm_builder_set_offset(builder::Ptr{plm_builder}, name::Cstring, offset::Ptr{plm_expr})::plm_status

plm_builder_set_base(builder, name, rank, base) =
    @shielded library.plm_builder_set_base(builder::Ptr{plm_builder}, name::Cstring, rank::Cint, base::Ptr{Ptr{plm_expr}})::plm_status

plm_builder_set_address_space(builder, name, space) =
    @shielded library.plm_builder_set_address_space(builder::Ptr{plm_builder}, name::Cstring, space::plm_address_space)::plm_status

plm_builder_set_initializer(builder, name, dtype, rank, shape, values) =
    @shielded library.plm_builder_set_initializer(builder::Ptr{plm_builder}, name::Cstring, dtype::plm_dtype, rank::Cint, shape::Ptr{Int64}, values::Ptr{Cvoid})::plm_status

plm_builder_add_text(builder, text) =
    @shielded library.plm_builder_add_text(builder::Ptr{plm_builder}, text::Cstring)::plm_status

plm_builder_add_rule(builder, name, parameters, body) =
    @shielded library.plm_builder_add_rule(builder::Ptr{plm_builder}, name::Cstring, parameters::Cstring, body::Ptr{plm_expr})::plm_status

plm_builder_assign(builder, target, value, options) =
    @shielded library.plm_builder_assign(builder::Ptr{plm_builder}, target::Ptr{plm_expr}, value::Ptr{plm_expr}, options::Cstring)::plm_status

plm_builder_begin_for(builder, inames) =
    @shielded library.plm_builder_begin_for(builder::Ptr{plm_builder}, inames::Cstring)::plm_status

plm_builder_begin_if(builder, condition) =
    @shielded library.plm_builder_begin_if(builder::Ptr{plm_builder}, condition::Ptr{plm_expr})::plm_status

plm_builder_elif(builder, condition) =
    @shielded library.plm_builder_elif(builder::Ptr{plm_builder}, condition::Ptr{plm_expr})::plm_status

plm_builder_else(builder) =
    @shielded library.plm_builder_else(builder::Ptr{plm_builder})::plm_status

plm_builder_end(builder) =
    @shielded library.plm_builder_end(builder::Ptr{plm_builder})::plm_status

plm_make_kernel(out, name, domains, instructions) =
    @shielded library.plm_make_kernel(out::Ptr{Ptr{plm_kernel}}, name::Cstring, domains::Cstring, instructions::Cstring)::plm_status

plm_kernel_retain(kernel) =
    @ccall library.plm_kernel_retain(kernel::Ptr{plm_kernel})::Ptr{plm_kernel}

plm_kernel_release(kernel) =
    @ccall library.plm_kernel_release(kernel::Ptr{plm_kernel})::Cvoid

plm_kernel_name(kernel) =
    @ccall library.plm_kernel_name(kernel::Ptr{plm_kernel})::Cstring

plm_kernel_print(out, kernel) =
    @shielded library.plm_kernel_print(out::Ptr{Cstring}, kernel::Ptr{plm_kernel})::plm_status

plm_kernel_hash(out, kernel) =
    @shielded library.plm_kernel_hash(out::Ptr{UInt64}, kernel::Ptr{plm_kernel})::plm_status

plm_kernel_equal(out, left, right) =
    @shielded library.plm_kernel_equal(out::Ptr{Cint}, left::Ptr{plm_kernel}, right::Ptr{plm_kernel})::plm_status

abstract type plm_variable end

plm_kernel_argument_count(kernel) =
    @ccall library.plm_kernel_argument_count(kernel::Ptr{plm_kernel})::Cint

plm_kernel_argument(kernel, index) =
    @ccall library.plm_kernel_argument(kernel::Ptr{plm_kernel}, index::Cint)::Ptr{plm_variable}

plm_kernel_temporary_count(kernel) =
    @ccall library.plm_kernel_temporary_count(kernel::Ptr{plm_kernel})::Cint

plm_kernel_temporary(kernel, index) =
    @ccall library.plm_kernel_temporary(kernel::Ptr{plm_kernel}, index::Cint)::Ptr{plm_variable}

plm_kernel_inames(out, kernel) =
    @shielded library.plm_kernel_inames(out::Ptr{Cstring}, kernel::Ptr{plm_kernel})::plm_status

plm_variable_name(variable) =
    @ccall library.plm_variable_name(variable::Ptr{plm_variable})::Cstring

plm_variable_role(variable) =
    @ccall library.plm_variable_role(variable::Ptr{plm_variable})::plm_role

plm_variable_dtype(variable) =
    @ccall library.plm_variable_dtype(variable::Ptr{plm_variable})::plm_dtype

plm_variable_rank(variable) =
    @ccall library.plm_variable_rank(variable::Ptr{plm_variable})::Cint

plm_variable_flags(variable) =
    @ccall library.plm_variable_flags(variable::Ptr{plm_variable})::Cuint

plm_variable_extent(out, variable, axis) =
    @shielded library.plm_variable_extent(out::Ptr{Cstring}, variable::Ptr{plm_variable}, axis::Cint)::plm_status

plm_add_dtypes(out, kernel, count, names, dtypes) =
    @shielded library.plm_add_dtypes(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, count::Cint, names::Ptr{Cstring}, dtypes::Ptr{plm_dtype})::plm_status

plm_add_and_infer_dtypes(out, kernel, count, names, dtypes) =
    @shielded library.plm_add_and_infer_dtypes(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, count::Cint, names::Ptr{Cstring}, dtypes::Ptr{plm_dtype})::plm_status

plm_fix_parameters(out, kernel, count, names, values) =
    @shielded library.plm_fix_parameters(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, count::Cint, names::Ptr{Cstring}, values::Ptr{Cstring})::plm_status

plm_assume(out, kernel, text) =
    @shielded library.plm_assume(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, text::Cstring)::plm_status

plm_split_iname(out, kernel, iname, length, outer_iname, inner_iname, outer_tag, inner_tag, first_slab, last_slab, within) =
    @shielded library.plm_split_iname(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, iname::Cstring, length::Int64, outer_iname::Cstring, inner_iname::Cstring, outer_tag::Cstring, inner_tag::Cstring, first_slab::Cint, last_slab::Cint, within::Cstring)::plm_status

plm_tag_inames(out, kernel, tags) =
    @shielded library.plm_tag_inames(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, tags::Cstring)::plm_status

plm_chunk_iname(out, kernel, iname, count, outer_iname, inner_iname, outer_tag, inner_tag, first_slab, last_slab, within) =
    @shielded library.plm_chunk_iname(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, iname::Cstring, count::Int64, outer_iname::Cstring, inner_iname::Cstring, outer_tag::Cstring, inner_tag::Cstring, first_slab::Cint, last_slab::Cint, within::Cstring)::plm_status

plm_prioritize_loops(out, kernel, inames) =
    @shielded library.plm_prioritize_loops(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, inames::Cstring)::plm_status

plm_join_inames(out, kernel, inames, new_iname, tag, within) =
    @shielded library.plm_join_inames(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, inames::Cstring, new_iname::Cstring, tag::Cstring, within::Cstring)::plm_status

plm_rename_iname(out, kernel, old_iname, new_iname, existing_ok, preserve_tags, within) =
    @shielded library.plm_rename_iname(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, old_iname::Cstring, new_iname::Cstring, existing_ok::Cint, preserve_tags::Cint, within::Cstring)::plm_status

plm_duplicate_inames(out, kernel, inames, within, new_inames, suffix, tags) =
    @shielded library.plm_duplicate_inames(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, inames::Cstring, within::Cstring, new_inames::Cstring, suffix::Cstring, tags::Cstring)::plm_status

plm_map_domain(out, kernel, map) =
    @shielded library.plm_map_domain(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, map::Cstring)::plm_status

plm_split_reduction_inward(out, kernel, inames, within) =
    @shielded library.plm_split_reduction_inward(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, inames::Cstring, within::Cstring)::plm_status

plm_split_reduction_outward(out, kernel, inames, within) =
    @shielded library.plm_split_reduction_outward(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, inames::Cstring, within::Cstring)::plm_status

plm_accumulation_to_reduction(out, kernel, inames, within) =
    @shielded library.plm_accumulation_to_reduction(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, inames::Cstring, within::Cstring)::plm_status

plm_pad_inames(out, kernel, multiples) =
    @shielded library.plm_pad_inames(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, multiples::Cstring)::plm_status

plm_extract_subst(out, kernel, name, pattern, parameters, within) =
    @shielded library.plm_extract_subst(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, name::Cstring, pattern::Cstring, parameters::Cstring, within::Cstring)::plm_status

plm_assignment_to_subst(out, kernel, name, extra_arguments, within, retain_argument) =
    @shielded library.plm_assignment_to_subst(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, name::Cstring, extra_arguments::Cstring, within::Cstring, retain_argument::Cint)::plm_status

plm_expand_subst(out, kernel, within) =
    @shielded library.plm_expand_subst(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, within::Cstring)::plm_status

plm_buffer_array(out, kernel, array, inames, init, store, within, tag, space) =
    @shielded library.plm_buffer_array(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, array::Cstring, inames::Cstring, init::Cstring, store::Cstring, within::Cstring, tag::Cstring, space::plm_address_space)::plm_status

plm_privatize_temporaries_with_inames(out, kernel, inames, temporaries) =
    @shielded library.plm_privatize_temporaries_with_inames(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, inames::Cstring, temporaries::Cstring)::plm_status

plm_set_temporary_address_space(out, kernel, temporaries, space) =
    @shielded library.plm_set_temporary_address_space(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, temporaries::Cstring, space::plm_address_space)::plm_status

plm_tag_array_axes(out, kernel, arrays, tags) =
    @shielded library.plm_tag_array_axes(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, arrays::Cstring, tags::Cstring)::plm_status

plm_split_array_axis(out, kernel, arrays, axis, length, inner_first) =
    @shielded library.plm_split_array_axis(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, arrays::Cstring, axis::Cint, length::Int64, inner_first::Cint)::plm_status

plm_rename_argument(out, kernel, old_name, new_name, existing_ok) =
    @shielded library.plm_rename_argument(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, old_name::Cstring, new_name::Cstring, existing_ok::Cint)::plm_status

plm_assume_collision_free(out, kernel, arrays) =
    @shielded library.plm_assume_collision_free(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, arrays::Cstring)::plm_status

plm_make_atomic(out, kernel, within) =
    @shielded library.plm_make_atomic(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, within::Cstring)::plm_status

plm_tag_instructions(out, kernel, tags, within) =
    @shielded library.plm_tag_instructions(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, tags::Cstring, within::Cstring)::plm_status

plm_remove_instructions(out, kernel, within) =
    @shielded library.plm_remove_instructions(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, within::Cstring)::plm_status

plm_add_barrier(out, kernel, before, after, is_global) =
    @shielded library.plm_add_barrier(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, before::Cstring, after::Cstring, is_global::Cint)::plm_status

plm_set_argument_order(out, kernel, arguments) =
    @shielded library.plm_set_argument_order(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, arguments::Cstring)::plm_status

plm_remove_unused_arguments(out, kernel) =
    @shielded library.plm_remove_unused_arguments(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel})::plm_status

plm_to_batched(out, kernel, count, varying, iname) =
    @shielded library.plm_to_batched(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, count::Cstring, varying::Cstring, iname::Cstring)::plm_status

plm_fuse_kernels(out, count, kernels, suffixes) =
    @shielded library.plm_fuse_kernels(out::Ptr{Ptr{plm_kernel}}, count::Cint, kernels::Ptr{Ptr{plm_kernel}}, suffixes::Ptr{Cstring})::plm_status

plm_compute(out, kernel, rule, map, storage_indices, placement_inames, inames_to_advance, temporary_name, space, dtype, statement_id, within) =
    @shielded library.plm_compute(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, rule::Cstring, map::Cstring, storage_indices::Cstring, placement_inames::Cstring, inames_to_advance::Cstring, temporary_name::Cstring, space::plm_address_space, dtype::plm_dtype, statement_id::Cstring, within::Cstring)::plm_status

plm_precompute(out, kernel, use, sweep_inames, outer_inames, storage_axes, new_inames, default_tag, temporary_name, space, dtype, statement_id, within) =
    @shielded library.plm_precompute(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, use::Cstring, sweep_inames::Cstring, outer_inames::Cstring, storage_axes::Cstring, new_inames::Cstring, default_tag::Cstring, temporary_name::Cstring, space::plm_address_space, dtype::plm_dtype, statement_id::Cstring, within::Cstring)::plm_status

plm_add_prefetch(out, kernel, footprint, sweep_inames, outer_inames, rule_name, axis_inames, default_tag, temporary_name, space, statement_id, within) =
    @shielded library.plm_add_prefetch(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, footprint::Cstring, sweep_inames::Cstring, outer_inames::Cstring, rule_name::Cstring, axis_inames::Cstring, default_tag::Cstring, temporary_name::Cstring, space::plm_address_space, statement_id::Cstring, within::Cstring)::plm_status

plm_chain_kernels(out, count, kernels) =
    @shielded library.plm_chain_kernels(out::Ptr{Ptr{plm_kernel}}, count::Cint, kernels::Ptr{Ptr{plm_kernel}})::plm_status

plm_repeat_kernel(out, kernel, count, swaps, varying, counter, iname) =
    @shielded library.plm_repeat_kernel(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, count::Cstring, swaps::Cstring, varying::Cstring, counter::Cstring, iname::Cstring)::plm_status

plm_fuse_stencils(out, kernel, scratch_arrays, time_iname, steps, tile_count, tiles, tile_tag, row_tag, within) =
    @shielded library.plm_fuse_stencils(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, scratch_arrays::Cstring, time_iname::Cstring, steps::Cint, tile_count::Cint, tiles::Ptr{Int64}, tile_tag::Cstring, row_tag::Cstring, within::Cstring)::plm_status

plm_expr_subarray(builder, inames, access) =
    @ccall library.plm_expr_subarray(builder::Ptr{plm_builder}, inames::Cstring, access::Ptr{plm_expr})::Ptr{plm_expr}

plm_builder_add_call(builder, callee, assignee_count, assignees, argument_count, arguments, options) =
    @shielded library.plm_builder_add_call(builder::Ptr{plm_builder}, callee::Cstring, assignee_count::Cint, assignees::Ptr{Ptr{plm_expr}}, argument_count::Cint, arguments::Ptr{Ptr{plm_expr}}, options::Cstring)::plm_status

plm_builder_add_verbatim(builder, code, reads, writes, is_pure, options) =
    @shielded library.plm_builder_add_verbatim(builder::Ptr{plm_builder}, code::Cstring, reads::Cstring, writes::Cstring, is_pure::Cint, options::Cstring)::plm_status

plm_builder_set_c_type(builder, name, c_type) =
    @shielded library.plm_builder_set_c_type(builder::Ptr{plm_builder}, name::Cstring, c_type::Cstring)::plm_status

plm_merge(out, count, kernels) =
    @shielded library.plm_merge(out::Ptr{Ptr{plm_kernel}}, count::Cint, kernels::Ptr{Ptr{plm_kernel}})::plm_status

plm_inline_callable_kernel(out, kernel, name) =
    @shielded library.plm_inline_callable_kernel(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, name::Cstring)::plm_status

plm_add_preamble(out, kernel, text) =
    @shielded library.plm_add_preamble(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, text::Cstring)::plm_status

plm_add_compile_flags(out, kernel, count, words) =
    @shielded library.plm_add_compile_flags(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, count::Cint, words::Ptr{Cstring})::plm_status

plm_add_link_flags(out, kernel, count, words) =
    @shielded library.plm_add_link_flags(out::Ptr{Ptr{plm_kernel}}, kernel::Ptr{plm_kernel}, count::Cint, words::Ptr{Cstring})::plm_status

abstract type plm_relation end

const plm_name_kind = Cuint
const PLM_NAMES_PARAMETERS = plm_name_kind(0)
const PLM_NAMES_INPUTS = plm_name_kind(1)
const PLM_NAMES_OUTPUTS = plm_name_kind(2)

plm_relation_parse(out, text) =
    @shielded library.plm_relation_parse(out::Ptr{Ptr{plm_relation}}, text::Cstring)::plm_status

plm_relation_free(relation) =
    @ccall library.plm_relation_free(relation::Ptr{plm_relation})::Cvoid

plm_relation_text(relation) =
    @ccall library.plm_relation_text(relation::Ptr{plm_relation})::Cstring

plm_relation_is_map(relation) =
    @ccall library.plm_relation_is_map(relation::Ptr{plm_relation})::Cint

plm_relation_names(out, relation, kind) =
    @shielded library.plm_relation_names(out::Ptr{Cstring}, relation::Ptr{plm_relation}, kind::plm_name_kind)::plm_status

plm_relation_union(out, first, second) =
    @shielded library.plm_relation_union(out::Ptr{Ptr{plm_relation}}, first::Ptr{plm_relation}, second::Ptr{plm_relation})::plm_status

plm_relation_subtract(out, first, second) =
    @shielded library.plm_relation_subtract(out::Ptr{Ptr{plm_relation}}, first::Ptr{plm_relation}, second::Ptr{plm_relation})::plm_status

plm_relation_intersect(out, first, second) =
    @shielded library.plm_relation_intersect(out::Ptr{Ptr{plm_relation}}, first::Ptr{plm_relation}, second::Ptr{plm_relation})::plm_status

plm_relation_compose(out, first, second) =
    @shielded library.plm_relation_compose(out::Ptr{Ptr{plm_relation}}, first::Ptr{plm_relation}, second::Ptr{plm_relation})::plm_status

plm_relation_intersect_domain(out, map, set) =
    @shielded library.plm_relation_intersect_domain(out::Ptr{Ptr{plm_relation}}, map::Ptr{plm_relation}, set::Ptr{plm_relation})::plm_status

plm_relation_intersect_range(out, map, set) =
    @shielded library.plm_relation_intersect_range(out::Ptr{Ptr{plm_relation}}, map::Ptr{plm_relation}, set::Ptr{plm_relation})::plm_status

plm_relation_reverse(out, map) =
    @shielded library.plm_relation_reverse(out::Ptr{Ptr{plm_relation}}, map::Ptr{plm_relation})::plm_status

plm_relation_domain(out, map) =
    @shielded library.plm_relation_domain(out::Ptr{Ptr{plm_relation}}, map::Ptr{plm_relation})::plm_status

plm_relation_range(out, map) =
    @shielded library.plm_relation_range(out::Ptr{Ptr{plm_relation}}, map::Ptr{plm_relation})::plm_status

plm_relation_project_out(out, relation, names) =
    @shielded library.plm_relation_project_out(out::Ptr{Ptr{plm_relation}}, relation::Ptr{plm_relation}, names::Cstring)::plm_status

plm_relation_rename(out, relation, old_names, new_names) =
    @shielded library.plm_relation_rename(out::Ptr{Ptr{plm_relation}}, relation::Ptr{plm_relation}, old_names::Cstring, new_names::Cstring)::plm_status

plm_relation_is_empty(out, relation) =
    @shielded library.plm_relation_is_empty(out::Ptr{Cint}, relation::Ptr{plm_relation})::plm_status

plm_relation_is_injective(out, map) =
    @shielded library.plm_relation_is_injective(out::Ptr{Cint}, map::Ptr{plm_relation})::plm_status

plm_relation_is_subset(out, first, second) =
    @shielded library.plm_relation_is_subset(out::Ptr{Cint}, first::Ptr{plm_relation}, second::Ptr{plm_relation})::plm_status

plm_relation_is_equal(out, first, second) =
    @shielded library.plm_relation_is_equal(out::Ptr{Cint}, first::Ptr{plm_relation}, second::Ptr{plm_relation})::plm_status

plm_relation_bound(out, relation, name, upper) =
    @shielded library.plm_relation_bound(out::Ptr{Cstring}, relation::Ptr{plm_relation}, name::Cstring, upper::Cint)::plm_status

plm_relation_constant_bound(out, relation, name, upper) =
    @shielded library.plm_relation_constant_bound(out::Ptr{Int64}, relation::Ptr{plm_relation}, name::Cstring, upper::Cint)::plm_status

abstract type plm_facts end

abstract type plm_fact end

const plm_fact_kind = Cuint
const PLM_FACT_DOMAIN = plm_fact_kind(0)
const PLM_FACT_READ = plm_fact_kind(1)
const PLM_FACT_WRITE = plm_fact_kind(2)
const PLM_FACT_FLOW = plm_fact_kind(3)
const PLM_FACT_ANTI = plm_fact_kind(4)
const PLM_FACT_OUTPUT = plm_fact_kind(5)

plm_kernel_domain(out, kernel, inames) =
    @shielded library.plm_kernel_domain(out::Ptr{Ptr{plm_relation}}, kernel::Ptr{plm_kernel}, inames::Cstring)::plm_status

plm_kernel_domains(out, kernel) =
    @shielded library.plm_kernel_domains(out::Ptr{Ptr{plm_facts}}, kernel::Ptr{plm_kernel})::plm_status

plm_kernel_accesses(out, kernel, variable) =
    @shielded library.plm_kernel_accesses(out::Ptr{Ptr{plm_facts}}, kernel::Ptr{plm_kernel}, variable::Cstring)::plm_status

plm_kernel_dependences(out, kernel, variable) =
    @shielded library.plm_kernel_dependences(out::Ptr{Ptr{plm_facts}}, kernel::Ptr{plm_kernel}, variable::Cstring)::plm_status

plm_facts_free(facts) =
    @ccall library.plm_facts_free(facts::Ptr{plm_facts})::Cvoid

plm_facts_count(facts) =
    @ccall library.plm_facts_count(facts::Ptr{plm_facts})::Cint

plm_facts_at(facts, index) =
    @ccall library.plm_facts_at(facts::Ptr{plm_facts}, index::Cint)::Ptr{plm_fact}

plm_fact_kind_of(fact) =
    @ccall library.plm_fact_kind_of(fact::Ptr{plm_fact})::plm_fact_kind

plm_fact_relation(fact) =
    @ccall library.plm_fact_relation(fact::Ptr{plm_fact})::Ptr{plm_relation}

plm_fact_variable(fact) =
    @ccall library.plm_fact_variable(fact::Ptr{plm_fact})::Cstring

plm_fact_statement(fact) =
    @ccall library.plm_fact_statement(fact::Ptr{plm_fact})::Cstring

plm_fact_sink(fact) =
    @ccall library.plm_fact_sink(fact::Ptr{plm_fact})::Cstring

plm_fact_is_exact(fact) =
    @ccall library.plm_fact_is_exact(fact::Ptr{plm_fact})::Cint

abstract type plm_code end

const plm_code_flag = Cuint
const PLM_FAST_MATH = plm_code_flag(1)
const PLM_SHAPED = plm_code_flag(2)
const PLM_TIERED = plm_code_flag(4)

plm_generate_code(out, kernel, target, flags) =
    @shielded library.plm_generate_code(out::Ptr{Ptr{plm_code}}, kernel::Ptr{plm_kernel}, target::Cstring, flags::Cuint)::plm_status

plm_code_free(code) =
    @ccall library.plm_code_free(code::Ptr{plm_code})::Cvoid

plm_code_source(code) =
    @ccall library.plm_code_source(code::Ptr{plm_code})::Cstring

plm_code_source_length(code) =
    @ccall library.plm_code_source_length(code::Ptr{plm_code})::Csize_t

plm_code_header(code) =
    @ccall library.plm_code_header(code::Ptr{plm_code})::Cstring

plm_code_function(code) =
    @ccall library.plm_code_function(code::Ptr{plm_code})::Cstring

abstract type plm_program end

abstract type plm_call end

const plm_function = Ptr{Cvoid}

plm_set_setting(name, value) =
    @shielded library.plm_set_setting(name::Cstring, value::Cstring)::plm_status

plm_setting_is_on(out, name) =
    @shielded library.plm_setting_is_on(out::Ptr{Cint}, name::Cstring)::plm_status

plm_compile(out, kernel, target, flags) =
    @shielded library.plm_compile(out::Ptr{Ptr{plm_program}}, kernel::Ptr{plm_kernel}, target::Cstring, flags::Cuint)::plm_status

plm_program_retain(program) =
    @ccall library.plm_program_retain(program::Ptr{plm_program})::Ptr{plm_program}

plm_program_release(program) =
    @ccall library.plm_program_release(program::Ptr{plm_program})::Cvoid

plm_program_wait(program) =
    @shielded library.plm_program_wait(program::Ptr{plm_program})::plm_status

plm_program_is_optimized(program) =
    @ccall library.plm_program_is_optimized(program::Ptr{plm_program})::Cint

plm_program_address(program) =
    @ccall library.plm_program_address(program::Ptr{plm_program})::plm_function

plm_program_signature(program) =
    @ccall library.plm_program_signature(program::Ptr{plm_program})::Ptr{plm_kernel}

plm_call_new(out, program) =
    @shielded library.plm_call_new(out::Ptr{Ptr{plm_call}}, program::Ptr{plm_program})::plm_status

plm_call_free(call) =
    @ccall library.plm_call_free(call::Ptr{plm_call})::Cvoid

plm_call_clear(call) =
    @ccall library.plm_call_clear(call::Ptr{plm_call})::Cvoid

plm_call_find(call, name) =
    @ccall library.plm_call_find(call::Ptr{plm_call}, name::Cstring)::Cint

plm_call_set_array(call, index, dtype, data, rank, shape, byte_strides, writable) =
    @ccall library.plm_call_set_array(call::Ptr{plm_call}, index::Cint, dtype::plm_dtype, data::Ptr{Cvoid}, rank::Cint, shape::Ptr{Int64}, byte_strides::Ptr{Int64}, writable::Cint)::plm_status

plm_call_set_int(call, index, value) =
    @ccall library.plm_call_set_int(call::Ptr{plm_call}, index::Cint, value::Int64)::plm_status

plm_call_set_uint(call, index, value) =
    @ccall library.plm_call_set_uint(call::Ptr{plm_call}, index::Cint, value::UInt64)::plm_status

plm_call_set_real(call, index, value) =
    @ccall library.plm_call_set_real(call::Ptr{plm_call}, index::Cint, value::Cdouble)::plm_status

plm_call_set_complex(call, index, real, imaginary) =
    @ccall library.plm_call_set_complex(call::Ptr{plm_call}, index::Cint, real::Cdouble, imaginary::Cdouble)::plm_status

plm_call_layout(shape, byte_strides, call, index) =
    @shielded library.plm_call_layout(shape::Ptr{Int64}, byte_strides::Ptr{Int64}, call::Ptr{plm_call}, index::Cint)::plm_status

plm_call_run(call) =
    @shielded library.plm_call_run(call::Ptr{plm_call})::plm_status

plm_call_prepare(function_, values, returns_status, call) =
    @ccall library.plm_call_prepare(function_::Ptr{plm_function}, values::Ptr{Ptr{Ptr{Cvoid}}}, returns_status::Ptr{Cint}, call::Ptr{plm_call})::plm_status

plm_set_thread_count(count) =
    @shielded library.plm_set_thread_count(count::Cint)::plm_status

plm_thread_count() =
    @ccall library.plm_thread_count()::Cint

abstract type plm_device end

plm_device_names(out, target) =
    @shielded library.plm_device_names(out::Ptr{Cstring}, target::Cstring)::plm_status

plm_device_open(out, target, choice, stream) =
    @shielded library.plm_device_open(out::Ptr{Ptr{plm_device}}, target::Cstring, choice::Cstring, stream::Ptr{Cvoid})::plm_status

plm_device_with_new_stream(out, device) =
    @shielded library.plm_device_with_new_stream(out::Ptr{Ptr{plm_device}}, device::Ptr{plm_device})::plm_status

plm_device_retain(device) =
    @ccall library.plm_device_retain(device::Ptr{plm_device})::Ptr{plm_device}

plm_device_release(device) =
    @ccall library.plm_device_release(device::Ptr{plm_device})::Cvoid

plm_device_target(device) =
    @ccall library.plm_device_target(device::Ptr{plm_device})::Cstring

plm_device_name(device) =
    @ccall library.plm_device_name(device::Ptr{plm_device})::Cstring

plm_device_index(device) =
    @ccall library.plm_device_index(device::Ptr{plm_device})::Cint

plm_device_stream(device) =
    @ccall library.plm_device_stream(device::Ptr{plm_device})::Ptr{Cvoid}

plm_device_synchronize(device) =
    @shielded library.plm_device_synchronize(device::Ptr{plm_device})::plm_status

plm_device_allocate(out, device, bytes) =
    @shielded library.plm_device_allocate(out::Ptr{Ptr{Cvoid}}, device::Ptr{plm_device}, bytes::Csize_t)::plm_status

plm_device_free(device, memory) =
    @ccall library.plm_device_free(device::Ptr{plm_device}, memory::Ptr{Cvoid})::Cvoid

plm_device_write(device, target, offset, source, bytes) =
    @shielded library.plm_device_write(device::Ptr{plm_device}, target::Ptr{Cvoid}, offset::Csize_t, source::Ptr{Cvoid}, bytes::Csize_t)::plm_status

plm_device_read(device, target, source, offset, bytes) =
    @shielded library.plm_device_read(device::Ptr{plm_device}, target::Ptr{Cvoid}, source::Ptr{Cvoid}, offset::Csize_t, bytes::Csize_t)::plm_status

plm_device_copy(device, target, target_offset, source, source_offset, bytes) =
    @shielded library.plm_device_copy(device::Ptr{plm_device}, target::Ptr{Cvoid}, target_offset::Csize_t, source::Ptr{Cvoid}, source_offset::Csize_t, bytes::Csize_t)::plm_status

plm_compile_on(out, kernel, device, flags) =
    @shielded library.plm_compile_on(out::Ptr{Ptr{plm_program}}, kernel::Ptr{plm_kernel}, device::Ptr{plm_device}, flags::Cuint)::plm_status

plm_program_device(program) =
    @ccall library.plm_program_device(program::Ptr{plm_program})::Ptr{plm_device}

plm_call_set_device(call, device) =
    @ccall library.plm_call_set_device(call::Ptr{plm_call}, device::Ptr{plm_device})::plm_status

plm_call_set_device_array(call, index, dtype, memory, offset, rank, shape, byte_strides, writable) =
    @ccall library.plm_call_set_device_array(call::Ptr{plm_call}, index::Cint, dtype::plm_dtype, memory::Ptr{Cvoid}, offset::Int64, rank::Cint, shape::Ptr{Int64}, byte_strides::Ptr{Int64}, writable::Cint)::plm_status

const plm_schedule_flag = Cuint
const PLM_KEEP_ROUNDING = plm_schedule_flag(256)

plm_auto_schedule(out, steps, kernel, target, flags) =
    @shielded library.plm_auto_schedule(out::Ptr{Ptr{plm_kernel}}, steps::Ptr{Cstring}, kernel::Ptr{plm_kernel}, target::Cstring, flags::Cuint)::plm_status

plm_autotune(out, steps, call, flags) =
    @shielded library.plm_autotune(out::Ptr{Ptr{plm_kernel}}, steps::Ptr{Cstring}, call::Ptr{plm_call}, flags::Cuint)::plm_status

abstract type plm_report end

const plm_report_kind = Cuint
const PLM_REPORT_NONE = plm_report_kind(0)
const PLM_REPORT_FLAG = plm_report_kind(1)
const PLM_REPORT_INTEGER = plm_report_kind(2)
const PLM_REPORT_REAL = plm_report_kind(3)
const PLM_REPORT_TEXT = plm_report_kind(4)
const PLM_REPORT_LIST = plm_report_kind(5)
const PLM_REPORT_RECORD = plm_report_kind(6)

plm_report_free(report) =
    @ccall library.plm_report_free(report::Ptr{plm_report})::Cvoid

plm_report_kind_of(report) =
    @ccall library.plm_report_kind_of(report::Ptr{plm_report})::plm_report_kind

plm_report_length(report) =
    @ccall library.plm_report_length(report::Ptr{plm_report})::Cint

plm_report_item(report, index) =
    @ccall library.plm_report_item(report::Ptr{plm_report}, index::Cint)::Ptr{plm_report}

plm_report_field(record, key) =
    @ccall library.plm_report_field(record::Ptr{plm_report}, key::Cstring)::Ptr{plm_report}

plm_report_key(field) =
    @ccall library.plm_report_key(field::Ptr{plm_report})::Cstring

plm_report_integer(report) =
    @ccall library.plm_report_integer(report::Ptr{plm_report})::Int64

plm_report_real(report) =
    @ccall library.plm_report_real(report::Ptr{plm_report})::Cdouble

plm_report_text(report) =
    @ccall library.plm_report_text(report::Ptr{plm_report})::Cstring

plm_count_operations(out, kernel, within) =
    @shielded library.plm_count_operations(out::Ptr{Ptr{plm_report}}, kernel::Ptr{plm_kernel}, within::Cstring)::plm_status

plm_count_accesses(out, kernel, within) =
    @shielded library.plm_count_accesses(out::Ptr{Ptr{plm_report}}, kernel::Ptr{plm_kernel}, within::Cstring)::plm_status

plm_count_footprints(out, kernel, within) =
    @shielded library.plm_count_footprints(out::Ptr{Ptr{plm_report}}, kernel::Ptr{plm_kernel}, within::Cstring)::plm_status

plm_count_evaluate(out, formula, count, names, values) =
    @shielded library.plm_count_evaluate(out::Ptr{Int64}, formula::Cstring, count::Cint, names::Ptr{Cstring}, values::Ptr{Int64})::plm_status

plm_kernel_describe(out, kernel, within) =
    @shielded library.plm_kernel_describe(out::Ptr{Ptr{plm_report}}, kernel::Ptr{plm_kernel}, within::Cstring)::plm_status

plm_analyze_assembly(out, text, cpu, model, loop) =
    @shielded library.plm_analyze_assembly(out::Ptr{Ptr{plm_report}}, text::Cstring, cpu::Cstring, model::Cstring, loop::Cstring)::plm_status

plm_analyze(out, kernel, cpu, model, flags, count, names, values) =
    @shielded library.plm_analyze(out::Ptr{Ptr{plm_report}}, kernel::Ptr{plm_kernel}, cpu::Cstring, model::Cstring, flags::Cuint, count::Cint, names::Ptr{Cstring}, values::Ptr{Int64})::plm_status

plm_measure_machine(out, again) =
    @shielded library.plm_measure_machine(out::Ptr{Ptr{plm_report}}, again::Cint)::plm_status

const plm_cache_figure = Cuint
const PLM_CACHE_DISK_ENTRIES = plm_cache_figure(0)
const PLM_CACHE_DISK_BYTES = plm_cache_figure(1)
const PLM_CACHE_DISK_LIMIT = plm_cache_figure(2)
const PLM_CACHE_MEMORY_ENTRIES = plm_cache_figure(3)
const PLM_CACHE_MEMORY_HITS = plm_cache_figure(4)
const PLM_CACHE_DISK_HITS = plm_cache_figure(5)
const PLM_CACHE_BUILDS = plm_cache_figure(6)
const PLM_CACHE_DAMAGED = plm_cache_figure(7)

plm_cache_folder(out) =
    @shielded library.plm_cache_folder(out::Ptr{Cstring})::plm_status

plm_cache_statistic(out, figure) =
    @shielded library.plm_cache_statistic(out::Ptr{Int64}, figure::plm_cache_figure)::plm_status

plm_cache_clear() =
    @shielded library.plm_cache_clear()::plm_status

plm_kernel_serialize(out, size, kernel) =
    @shielded library.plm_kernel_serialize(out::Ptr{Ptr{Cvoid}}, size::Ptr{Csize_t}, kernel::Ptr{plm_kernel})::plm_status

plm_kernel_deserialize(out, bytes, size) =
    @shielded library.plm_kernel_deserialize(out::Ptr{Ptr{plm_kernel}}, bytes::Ptr{Cvoid}, size::Csize_t)::plm_status

plm_program_serialize(out, size, program) =
    @shielded library.plm_program_serialize(out::Ptr{Ptr{Cvoid}}, size::Ptr{Csize_t}, program::Ptr{plm_program})::plm_status

plm_program_deserialize(out, bytes, size) =
    @shielded library.plm_program_deserialize(out::Ptr{Ptr{plm_program}}, bytes::Ptr{Cvoid}, size::Csize_t)::plm_status

for name in names(@__MODULE__; all=true)
    startswith(String(name), r"plm_"i) && @eval export $name
end

end # module
