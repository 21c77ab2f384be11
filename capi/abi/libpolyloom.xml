<abi-corpus version='2.1' soname='libpolyloom.so.0'>
  <elf-function-symbols>
    <elf-symbol name='plm_accumulation_to_reduction' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_add_and_infer_dtypes' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_add_barrier' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_add_compile_flags' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_add_dtypes' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_add_link_flags' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_add_preamble' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_add_prefetch' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_analyze' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_analyze_assembly' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_assignment_to_subst' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_assume' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_assume_collision_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_auto_schedule' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_autotune' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_buffer_array' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_add_call' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_add_domain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_add_loop_priority' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_add_range' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_add_rule' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_add_text' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_add_verbatim' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_assign' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_assume' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_begin_for' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_begin_if' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_declare' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_elif' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_else' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_end' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_finish' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_infer_argument' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_infer_arguments' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_new' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_parse_shape' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_parse_strides' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_address_space' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_base' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_c_type' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_inferred_flags' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_initializer' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_join_blocks' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_offset' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_seq_dependencies' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_shape' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_set_strides' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_builder_status' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_cache_clear' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_cache_folder' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_cache_statistic' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_clear' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_find' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_layout' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_new' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_prepare' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_run' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_set_array' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_set_complex' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_set_device' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_set_device_array' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_set_int' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_set_real' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_call_set_uint' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_chain_kernels' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_chunk_iname' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_code_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_code_function' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_code_header' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_code_source' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_code_source_length' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_compile' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_compile_on' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_compute' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_count_accesses' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_count_evaluate' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_count_footprints' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_count_operations' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_allocate' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_copy' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_index' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_name' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_names' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_open' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_read' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_release' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_retain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_stream' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_synchronize' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_target' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_with_new_stream' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_device_write' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_dtype_name' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_dtype_size' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_duplicate_inames' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_error_message' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expand_subst' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_apply' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_bool' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_call' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_cast' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_complex' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_index' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_int' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_name' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_parse' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_real' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_reduce' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_expr_subarray' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_extract_subst' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fact_is_exact' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fact_kind_of' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fact_relation' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fact_sink' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fact_statement' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fact_variable' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_facts_at' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_facts_count' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_facts_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fix_parameters' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fuse_kernels' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_fuse_stencils' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_generate_code' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_inline_callable_kernel' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_join_inames' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_accesses' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_argument' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_argument_count' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_dependences' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_describe' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_deserialize' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_domain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_domains' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_equal' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_hash' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_inames' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_name' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_print' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_release' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_retain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_serialize' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_temporary' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_kernel_temporary_count' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_make_atomic' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_make_kernel' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_map_domain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_measure_machine' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_merge' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_pad_inames' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_precompute' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_prioritize_loops' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_privatize_temporaries_with_inames' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_address' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_deserialize' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_device' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_is_optimized' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_release' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_retain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_serialize' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_signature' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_program_wait' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_bound' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_compose' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_constant_bound' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_domain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_intersect' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_intersect_domain' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_intersect_range' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_is_empty' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_is_equal' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_is_injective' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_is_map' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_is_subset' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_names' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_parse' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_project_out' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_range' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_rename' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_reverse' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_subtract' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_text' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_relation_union' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_remove_instructions' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_remove_unused_arguments' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_rename_argument' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_rename_iname' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_repeat_kernel' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_field' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_free' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_integer' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_item' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_key' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_kind_of' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_length' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_real' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_report_text' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_set_argument_order' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_set_progress' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_set_setting' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_set_temporary_address_space' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_set_thread_count' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_setting_is_on' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_split_array_axis' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_split_iname' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_split_reduction_inward' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_split_reduction_outward' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_tag_array_axes' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_tag_inames' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_tag_instructions' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_thread_count' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_to_batched' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_variable_dtype' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_variable_extent' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_variable_flags' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_variable_name' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_variable_rank' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_variable_role' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plm_version' version='POLYLOOM_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='analysis.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <enum-decl name='plm_status' filepath='polyloom.h' line='32' column='1' id='eb68efb6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_OK' value='0'/>
      <enumerator name='PLM_ERROR_MEMORY' value='1'/>
      <enumerator name='PLM_ERROR_USAGE' value='2'/>
      <enumerator name='PLM_ERROR_SYNTAX' value='3'/>
      <enumerator name='PLM_ERROR_NAME' value='4'/>
      <enumerator name='PLM_ERROR_TYPE' value='5'/>
      <enumerator name='PLM_ERROR_SHAPE' value='6'/>
      <enumerator name='PLM_ERROR_BOUNDS' value='7'/>
      <enumerator name='PLM_ERROR_DEPENDENCE' value='8'/>
      <enumerator name='PLM_ERROR_TRANSFORM' value='9'/>
      <enumerator name='PLM_ERROR_LIMIT' value='10'/>
      <enumerator name='PLM_ERROR_COMPILER' value='11'/>
      <enumerator name='PLM_ERROR_ARGUMENT' value='12'/>
      <enumerator name='PLM_ERROR_FORMAT' value='13'/>
      <enumerator name='PLM_ERROR_CANCELLED' value='14'/>
      <enumerator name='PLM_ERROR_INTERNAL' value='15'/>
      <enumerator name='PLM_ERROR_CACHE' value='16'/>
      <enumerator name='PLM_ERROR_DEVICE' value='17'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' filepath='types.h' line='44' column='1' id='0c9942d2'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' filepath='stdint-intn.h' line='27' column='1' id='9da381c4'/>
    <typedef-decl name='plm_kernel' type-id='11d6af94' filepath='polyloom.h' line='98' column='1' id='0211db65'/>
    <typedef-decl name='plm_report' type-id='c757c71f' filepath='polyloom.h' line='765' column='1' id='6778ddda'/>
    <typedef-decl name='plm_status' type-id='eb68efb6' filepath='polyloom.h' line='51' column='1' id='d36ac4c2'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='0211db65' const='yes' id='8cd59895'/>
    <pointer-type-def type-id='8cd59895' size-in-bits='64' id='733f74ad'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='6778ddda' size-in-bits='64' id='19571c47'/>
    <pointer-type-def type-id='19571c47' size-in-bits='64' id='5121bf97'/>
    <function-decl name='plm_count_operations' mangled-name='plm_count_operations' filepath='analysis.c' line='26' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_count_operations@@POLYLOOM_0'>
      <parameter type-id='5121bf97' filepath='analysis.c' line='26' column='1'/>
      <parameter type-id='733f74ad' filepath='analysis.c' line='26' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='26' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_count_accesses' mangled-name='plm_count_accesses' filepath='analysis.c' line='30' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_count_accesses@@POLYLOOM_0'>
      <parameter type-id='5121bf97' filepath='analysis.c' line='30' column='1'/>
      <parameter type-id='733f74ad' filepath='analysis.c' line='30' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='30' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_count_footprints' mangled-name='plm_count_footprints' filepath='analysis.c' line='34' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_count_footprints@@POLYLOOM_0'>
      <parameter type-id='5121bf97' filepath='analysis.c' line='34' column='1'/>
      <parameter type-id='733f74ad' filepath='analysis.c' line='34' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='34' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_describe' mangled-name='plm_kernel_describe' filepath='analysis.c' line='38' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_describe@@POLYLOOM_0'>
      <parameter type-id='5121bf97' filepath='analysis.c' line='38' column='1'/>
      <parameter type-id='733f74ad' filepath='analysis.c' line='38' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='38' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_count_evaluate' mangled-name='plm_count_evaluate' filepath='analysis.c' line='42' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_count_evaluate@@POLYLOOM_0'>
      <parameter type-id='cb785ebf' filepath='analysis.c' line='42' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='42' column='1'/>
      <parameter type-id='95e97e5e' filepath='analysis.c' line='42' column='1'/>
      <parameter type-id='13956559' filepath='analysis.c' line='43' column='1'/>
      <parameter type-id='505bed1a' filepath='analysis.c' line='43' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_analyze_assembly' mangled-name='plm_analyze_assembly' filepath='analysis.c' line='51' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_analyze_assembly@@POLYLOOM_0'>
      <parameter type-id='5121bf97' filepath='analysis.c' line='51' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='51' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='51' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='52' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='52' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_analyze' mangled-name='plm_analyze' filepath='analysis.c' line='56' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_analyze@@POLYLOOM_0'>
      <parameter type-id='5121bf97' filepath='analysis.c' line='56' column='1'/>
      <parameter type-id='733f74ad' filepath='analysis.c' line='56' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='56' column='1'/>
      <parameter type-id='80f4b756' filepath='analysis.c' line='57' column='1'/>
      <parameter type-id='f0981eeb' filepath='analysis.c' line='57' column='1'/>
      <parameter type-id='95e97e5e' filepath='analysis.c' line='57' column='1'/>
      <parameter type-id='13956559' filepath='analysis.c' line='57' column='1'/>
      <parameter type-id='505bed1a' filepath='analysis.c' line='58' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_measure_machine' mangled-name='plm_measure_machine' filepath='analysis.c' line='70' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_measure_machine@@POLYLOOM_0'>
      <parameter type-id='5121bf97' filepath='analysis.c' line='70' column='1'/>
      <parameter type-id='95e97e5e' filepath='analysis.c' line='70' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <class-decl name='plm_kernel' is-struct='yes' visibility='default' filepath='kernel.h' line='185' column='1' is-declaration-only='yes' id='11d6af94'/>
    <class-decl name='plm_report' is-struct='yes' visibility='default' filepath='report.h' line='11' column='1' is-declaration-only='yes' id='c757c71f'/>
  </abi-instr>
  <abi-instr address-size='64' path='auto.c' language='LANG_C11'>
    <typedef-decl name='plm_call' type-id='22026b15' filepath='polyloom.h' line='616' column='1' id='52455340'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad'/>
    <pointer-type-def type-id='52455340' size-in-bits='64' id='5a3c22f5'/>
    <pointer-type-def type-id='0211db65' size-in-bits='64' id='132f8572'/>
    <pointer-type-def type-id='132f8572' size-in-bits='64' id='8bcee988'/>
    <function-decl name='plm_auto_schedule' mangled-name='plm_auto_schedule' filepath='auto.c' line='16' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_auto_schedule@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='auto.c' line='16' column='1'/>
      <parameter type-id='9b23c9ad' filepath='auto.c' line='16' column='1'/>
      <parameter type-id='733f74ad' filepath='auto.c' line='16' column='1'/>
      <parameter type-id='80f4b756' filepath='auto.c' line='17' column='1'/>
      <parameter type-id='f0981eeb' filepath='auto.c' line='17' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_autotune' mangled-name='plm_autotune' filepath='auto.c' line='25' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_autotune@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='auto.c' line='25' column='1'/>
      <parameter type-id='9b23c9ad' filepath='auto.c' line='25' column='1'/>
      <parameter type-id='5a3c22f5' filepath='auto.c' line='25' column='1'/>
      <parameter type-id='f0981eeb' filepath='auto.c' line='25' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <class-decl name='plm_call' is-struct='yes' visibility='default' filepath='call.h' line='37' column='1' is-declaration-only='yes' id='22026b15'/>
  </abi-instr>
  <abi-instr address-size='64' path='builder.c' language='LANG_C11'>
    <typedef-decl name='plm_builder' type-id='df6c3ee4' filepath='polyloom.h' line='96' column='1' id='62c74797'/>
    <typedef-decl name='plm_expr' type-id='a38175d2' filepath='polyloom.h' line='97' column='1' id='cbba1c87'/>
    <qualified-type-def type-id='62c74797' const='yes' id='0c982747'/>
    <pointer-type-def type-id='0c982747' size-in-bits='64' id='40861097'/>
    <qualified-type-def type-id='cbba1c87' const='yes' id='6dbda0f7'/>
    <pointer-type-def type-id='6dbda0f7' size-in-bits='64' id='9e843be7'/>
    <pointer-type-def type-id='62c74797' size-in-bits='64' id='bd6af5c2'/>
    <pointer-type-def type-id='bd6af5c2' size-in-bits='64' id='17611c38'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='plm_builder_new' mangled-name='plm_builder_new' filepath='builder.c' line='78' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_new@@POLYLOOM_0'>
      <parameter type-id='17611c38' filepath='builder.c' line='78' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='78' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_free' mangled-name='plm_builder_free' filepath='builder.c' line='94' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_free@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='94' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_builder_status' mangled-name='plm_builder_status' filepath='builder.c' line='102' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_status@@POLYLOOM_0'>
      <parameter type-id='40861097' filepath='builder.c' line='102' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_finish' mangled-name='plm_builder_finish' filepath='builder.c' line='110' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_finish@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='builder.c' line='110' column='1'/>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='110' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_make_kernel' mangled-name='plm_make_kernel' filepath='builder.c' line='119' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_make_kernel@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='builder.c' line='119' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='119' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='119' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='120' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_add_domain' mangled-name='plm_builder_add_domain' filepath='builder.c' line='133' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_add_domain@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='133' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='133' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_add_range' mangled-name='plm_builder_add_range' filepath='builder.c' line='137' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_add_range@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='137' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='137' column='1'/>
      <parameter type-id='9e843be7' filepath='builder.c' line='137' column='1'/>
      <parameter type-id='9e843be7' filepath='builder.c' line='138' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_assume' mangled-name='plm_builder_assume' filepath='builder.c' line='149' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_assume@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='149' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='149' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_add_loop_priority' mangled-name='plm_builder_add_loop_priority' filepath='builder.c' line='158' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_add_loop_priority@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='158' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='158' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_seq_dependencies' mangled-name='plm_builder_set_seq_dependencies' filepath='builder.c' line='162' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_seq_dependencies@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='162' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder.c' line='162' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_join_blocks' mangled-name='plm_builder_set_join_blocks' filepath='builder.c' line='166' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_join_blocks@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='166' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder.c' line='166' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_infer_arguments' mangled-name='plm_builder_infer_arguments' filepath='builder.c' line='170' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_infer_arguments@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='170' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_infer_argument' mangled-name='plm_builder_infer_argument' filepath='builder.c' line='174' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_infer_argument@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='174' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='174' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_inferred_flags' mangled-name='plm_builder_set_inferred_flags' filepath='builder.c' line='178' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_inferred_flags@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='178' column='1'/>
      <parameter type-id='f0981eeb' filepath='builder.c' line='178' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_add_text' mangled-name='plm_builder_add_text' filepath='builder.c' line='186' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_add_text@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='186' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='186' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_add_rule' mangled-name='plm_builder_add_rule' filepath='builder.c' line='190' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_add_rule@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='190' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='190' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='190' column='1'/>
      <parameter type-id='9e843be7' filepath='builder.c' line='191' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_assign' mangled-name='plm_builder_assign' filepath='builder.c' line='196' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_assign@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='196' column='1'/>
      <parameter type-id='9e843be7' filepath='builder.c' line='196' column='1'/>
      <parameter type-id='9e843be7' filepath='builder.c' line='196' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='197' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_begin_for' mangled-name='plm_builder_begin_for' filepath='builder.c' line='207' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_begin_for@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='207' column='1'/>
      <parameter type-id='80f4b756' filepath='builder.c' line='207' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_begin_if' mangled-name='plm_builder_begin_if' filepath='builder.c' line='216' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_begin_if@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='216' column='1'/>
      <parameter type-id='9e843be7' filepath='builder.c' line='216' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_elif' mangled-name='plm_builder_elif' filepath='builder.c' line='220' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_elif@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='220' column='1'/>
      <parameter type-id='9e843be7' filepath='builder.c' line='220' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_else' mangled-name='plm_builder_else' filepath='builder.c' line='224' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_else@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='224' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_end' mangled-name='plm_builder_end' filepath='builder.c' line='228' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_end@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder.c' line='228' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <class-decl name='plm_builder' is-struct='yes' visibility='default' filepath='builder.h' line='10' column='1' is-declaration-only='yes' id='df6c3ee4'/>
    <class-decl name='plm_expr' is-struct='yes' visibility='default' filepath='expr.h' line='105' column='1' is-declaration-only='yes' id='a38175d2'/>
  </abi-instr>
  <abi-instr address-size='64' path='builder_expr.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='plm_dtype' filepath='polyloom.h' line='53' column='1' id='c49647d0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_DTYPE_AUTO' value='0'/>
      <enumerator name='PLM_BOOL' value='1'/>
      <enumerator name='PLM_INT8' value='2'/>
      <enumerator name='PLM_INT16' value='3'/>
      <enumerator name='PLM_INT32' value='4'/>
      <enumerator name='PLM_INT64' value='5'/>
      <enumerator name='PLM_UINT8' value='6'/>
      <enumerator name='PLM_UINT16' value='7'/>
      <enumerator name='PLM_UINT32' value='8'/>
      <enumerator name='PLM_UINT64' value='9'/>
      <enumerator name='PLM_FLOAT32' value='10'/>
      <enumerator name='PLM_FLOAT64' value='11'/>
      <enumerator name='PLM_COMPLEX64' value='12'/>
      <enumerator name='PLM_COMPLEX128' value='13'/>
    </enum-decl>
    <enum-decl name='plm_op' filepath='polyloom.h' line='121' column='1' id='50a2fb6b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_OP_ADD' value='0'/>
      <enumerator name='PLM_OP_SUBTRACT' value='1'/>
      <enumerator name='PLM_OP_MULTIPLY' value='2'/>
      <enumerator name='PLM_OP_AND' value='3'/>
      <enumerator name='PLM_OP_OR' value='4'/>
      <enumerator name='PLM_OP_DIVIDE' value='5'/>
      <enumerator name='PLM_OP_FLOOR_DIVIDE' value='6'/>
      <enumerator name='PLM_OP_MODULO' value='7'/>
      <enumerator name='PLM_OP_POWER' value='8'/>
      <enumerator name='PLM_OP_EQUAL' value='9'/>
      <enumerator name='PLM_OP_NOT_EQUAL' value='10'/>
      <enumerator name='PLM_OP_LESS' value='11'/>
      <enumerator name='PLM_OP_LESS_EQUAL' value='12'/>
      <enumerator name='PLM_OP_GREATER' value='13'/>
      <enumerator name='PLM_OP_GREATER_EQUAL' value='14'/>
      <enumerator name='PLM_OP_BIT_AND' value='15'/>
      <enumerator name='PLM_OP_BIT_OR' value='16'/>
      <enumerator name='PLM_OP_BIT_XOR' value='17'/>
      <enumerator name='PLM_OP_SHIFT_LEFT' value='18'/>
      <enumerator name='PLM_OP_SHIFT_RIGHT' value='19'/>
      <enumerator name='PLM_OP_NEGATE' value='20'/>
      <enumerator name='PLM_OP_NOT' value='21'/>
      <enumerator name='PLM_OP_BIT_NOT' value='22'/>
      <enumerator name='PLM_OP_SELECT' value='23'/>
    </enum-decl>
    <enum-decl name='plm_reduction' filepath='polyloom.h' line='148' column='1' id='114f1225'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_REDUCE_SUM' value='0'/>
      <enumerator name='PLM_REDUCE_PRODUCT' value='1'/>
      <enumerator name='PLM_REDUCE_MIN' value='2'/>
      <enumerator name='PLM_REDUCE_MAX' value='3'/>
    </enum-decl>
    <typedef-decl name='plm_dtype' type-id='c49647d0' filepath='polyloom.h' line='68' column='1' id='3fe8b9c4'/>
    <typedef-decl name='plm_op' type-id='50a2fb6b' filepath='polyloom.h' line='146' column='1' id='da087f57'/>
    <typedef-decl name='plm_reduction' type-id='114f1225' filepath='polyloom.h' line='153' column='1' id='ed63d4f1'/>
    <qualified-type-def type-id='9e843be7' const='yes' id='d59d2754'/>
    <pointer-type-def type-id='d59d2754' size-in-bits='64' id='c4652b5a'/>
    <function-decl name='plm_expr_int' mangled-name='plm_expr_int' filepath='builder_expr.c' line='17' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_int@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='17' column='1'/>
      <parameter type-id='9da381c4' filepath='builder_expr.c' line='17' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_real' mangled-name='plm_expr_real' filepath='builder_expr.c' line='21' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_real@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='21' column='1'/>
      <parameter type-id='a0eb0f08' filepath='builder_expr.c' line='21' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_complex' mangled-name='plm_expr_complex' filepath='builder_expr.c' line='32' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_complex@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='32' column='1'/>
      <parameter type-id='a0eb0f08' filepath='builder_expr.c' line='32' column='1'/>
      <parameter type-id='a0eb0f08' filepath='builder_expr.c' line='32' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_bool' mangled-name='plm_expr_bool' filepath='builder_expr.c' line='36' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_bool@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='36' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_expr.c' line='36' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_name' mangled-name='plm_expr_name' filepath='builder_expr.c' line='40' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_name@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='40' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_expr.c' line='40' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_index' mangled-name='plm_expr_index' filepath='builder_expr.c' line='50' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_index@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='50' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_expr.c' line='50' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_expr.c' line='50' column='1'/>
      <parameter type-id='c4652b5a' filepath='builder_expr.c' line='51' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_call' mangled-name='plm_expr_call' filepath='builder_expr.c' line='56' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_call@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='56' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_expr.c' line='56' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_expr.c' line='56' column='1'/>
      <parameter type-id='c4652b5a' filepath='builder_expr.c' line='57' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_apply' mangled-name='plm_expr_apply' filepath='builder_expr.c' line='103' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_apply@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='103' column='1'/>
      <parameter type-id='da087f57' filepath='builder_expr.c' line='103' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_expr.c' line='103' column='1'/>
      <parameter type-id='c4652b5a' filepath='builder_expr.c' line='104' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_cast' mangled-name='plm_expr_cast' filepath='builder_expr.c' line='108' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_cast@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='108' column='1'/>
      <parameter type-id='3fe8b9c4' filepath='builder_expr.c' line='108' column='1'/>
      <parameter type-id='9e843be7' filepath='builder_expr.c' line='108' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_reduce' mangled-name='plm_expr_reduce' filepath='builder_expr.c' line='126' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_reduce@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='126' column='1'/>
      <parameter type-id='ed63d4f1' filepath='builder_expr.c' line='126' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_expr.c' line='126' column='1'/>
      <parameter type-id='9e843be7' filepath='builder_expr.c' line='127' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_subarray' mangled-name='plm_expr_subarray' filepath='builder_expr.c' line='131' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_subarray@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='131' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_expr.c' line='131' column='1'/>
      <parameter type-id='9e843be7' filepath='builder_expr.c' line='132' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
    <function-decl name='plm_expr_parse' mangled-name='plm_expr_parse' filepath='builder_expr.c' line='137' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expr_parse@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_expr.c' line='137' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_expr.c' line='137' column='1'/>
      <return type-id='9e843be7'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='builder_variable.c' language='LANG_C11'>
    <enum-decl name='plm_address_space' filepath='polyloom.h' line='102' column='1' id='fa53e709'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_SPACE_AUTO' value='0'/>
      <enumerator name='PLM_SPACE_PRIVATE' value='1'/>
      <enumerator name='PLM_SPACE_LOCAL' value='2'/>
      <enumerator name='PLM_SPACE_GLOBAL' value='3'/>
    </enum-decl>
    <enum-decl name='plm_role' filepath='polyloom.h' line='100' column='1' id='9aa809b4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_ARRAY' value='0'/>
      <enumerator name='PLM_VALUE' value='1'/>
      <enumerator name='PLM_TEMPORARY' value='2'/>
    </enum-decl>
    <typedef-decl name='plm_address_space' type-id='fa53e709' filepath='polyloom.h' line='107' column='1' id='2d091ebd'/>
    <typedef-decl name='plm_role' type-id='9aa809b4' filepath='polyloom.h' line='100' column='1' id='b3dfbb70'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <function-decl name='plm_builder_declare' mangled-name='plm_builder_declare' filepath='builder_variable.c' line='25' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_declare@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='25' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='25' column='1'/>
      <parameter type-id='b3dfbb70' filepath='builder_variable.c' line='25' column='1'/>
      <parameter type-id='3fe8b9c4' filepath='builder_variable.c' line='26' column='1'/>
      <parameter type-id='f0981eeb' filepath='builder_variable.c' line='26' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_shape' mangled-name='plm_builder_set_shape' filepath='builder_variable.c' line='36' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_shape@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='36' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='36' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_variable.c' line='36' column='1'/>
      <parameter type-id='c4652b5a' filepath='builder_variable.c' line='37' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_parse_shape' mangled-name='plm_builder_parse_shape' filepath='builder_variable.c' line='42' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_parse_shape@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='42' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='42' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='42' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_strides' mangled-name='plm_builder_set_strides' filepath='builder_variable.c' line='46' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_strides@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='46' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='46' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_variable.c' line='46' column='1'/>
      <parameter type-id='c4652b5a' filepath='builder_variable.c' line='47' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_parse_strides' mangled-name='plm_builder_parse_strides' filepath='builder_variable.c' line='52' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_parse_strides@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='52' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='52' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='52' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_offset' mangled-name='plm_builder_set_offset' filepath='builder_variable.c' line='57' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_offset@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='57' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='57' column='1'/>
      <parameter type-id='9e843be7' filepath='builder_variable.c' line='57' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_base' mangled-name='plm_builder_set_base' filepath='builder_variable.c' line='61' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_base@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='61' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='61' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_variable.c' line='61' column='1'/>
      <parameter type-id='c4652b5a' filepath='builder_variable.c' line='62' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_address_space' mangled-name='plm_builder_set_address_space' filepath='builder_variable.c' line='67' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_address_space@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='67' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='67' column='1'/>
      <parameter type-id='2d091ebd' filepath='builder_variable.c' line='68' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_initializer' mangled-name='plm_builder_set_initializer' filepath='builder_variable.c' line='75' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_initializer@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='builder_variable.c' line='75' column='1'/>
      <parameter type-id='80f4b756' filepath='builder_variable.c' line='75' column='1'/>
      <parameter type-id='3fe8b9c4' filepath='builder_variable.c' line='75' column='1'/>
      <parameter type-id='95e97e5e' filepath='builder_variable.c' line='76' column='1'/>
      <parameter type-id='505bed1a' filepath='builder_variable.c' line='76' column='1'/>
      <parameter type-id='eaa32e2f' filepath='builder_variable.c' line='76' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cache.c' language='LANG_C11'>
    <enum-decl name='plm_cache_figure' filepath='polyloom.h' line='826' column='1' id='79084a3b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_CACHE_DISK_ENTRIES' value='0'/>
      <enumerator name='PLM_CACHE_DISK_BYTES' value='1'/>
      <enumerator name='PLM_CACHE_DISK_LIMIT' value='2'/>
      <enumerator name='PLM_CACHE_MEMORY_ENTRIES' value='3'/>
      <enumerator name='PLM_CACHE_MEMORY_HITS' value='4'/>
      <enumerator name='PLM_CACHE_DISK_HITS' value='5'/>
      <enumerator name='PLM_CACHE_BUILDS' value='6'/>
      <enumerator name='PLM_CACHE_DAMAGED' value='7'/>
    </enum-decl>
    <typedef-decl name='plm_cache_figure' type-id='79084a3b' filepath='polyloom.h' line='835' column='1' id='d3d63f0f'/>
    <function-decl name='plm_cache_folder' mangled-name='plm_cache_folder' filepath='cache.c' line='6' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_cache_folder@@POLYLOOM_0'>
      <parameter type-id='9b23c9ad' filepath='cache.c' line='6' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_cache_statistic' mangled-name='plm_cache_statistic' filepath='cache.c' line='15' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_cache_statistic@@POLYLOOM_0'>
      <parameter type-id='cb785ebf' filepath='cache.c' line='15' column='1'/>
      <parameter type-id='d3d63f0f' filepath='cache.c' line='15' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_cache_clear' mangled-name='plm_cache_clear' filepath='cache.c' line='22' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_cache_clear@@POLYLOOM_0'>
      <return type-id='d36ac4c2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='call.c' language='LANG_C11'>
    <typedef-decl name='__uint64_t' type-id='f0981eec' filepath='types.h' line='45' column='1' id='8910171f'/>
    <typedef-decl name='plm_device' type-id='6fd6ffbf' filepath='polyloom.h' line='690' column='1' id='e0fead0a'/>
    <typedef-decl name='plm_function' type-id='953b12f8' filepath='polyloom.h' line='617' column='1' id='a3cdd928'/>
    <typedef-decl name='plm_program' type-id='fd75f277' filepath='polyloom.h' line='615' column='1' id='a2885efc'/>
    <typedef-decl name='uint64_t' type-id='8910171f' filepath='stdint-uintn.h' line='27' column='1' id='9c313c2d'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <qualified-type-def type-id='52455340' const='yes' id='5dd69e90'/>
    <pointer-type-def type-id='5dd69e90' size-in-bits='64' id='72dbdece'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='5a3c22f5' size-in-bits='64' id='ebaae50d'/>
    <pointer-type-def type-id='e0fead0a' size-in-bits='64' id='35c6dcc7'/>
    <pointer-type-def type-id='a3cdd928' size-in-bits='64' id='29d60a15'/>
    <pointer-type-def type-id='a2885efc' size-in-bits='64' id='dd41af7f'/>
    <pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2'/>
    <pointer-type-def type-id='7acd98a2' size-in-bits='64' id='d9a71e18'/>
    <function-decl name='plm_call_new' mangled-name='plm_call_new' filepath='call.c' line='16' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_new@@POLYLOOM_0'>
      <parameter type-id='ebaae50d' filepath='call.c' line='16' column='1'/>
      <parameter type-id='dd41af7f' filepath='call.c' line='16' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_free' mangled-name='plm_call_free' filepath='call.c' line='24' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_free@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='24' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_call_clear' mangled-name='plm_call_clear' filepath='call.c' line='28' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_clear@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='28' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_call_find' mangled-name='plm_call_find' filepath='call.c' line='33' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_find@@POLYLOOM_0'>
      <parameter type-id='72dbdece' filepath='call.c' line='33' column='1'/>
      <parameter type-id='80f4b756' filepath='call.c' line='33' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_call_set_array' mangled-name='plm_call_set_array' filepath='call.c' line='37' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_set_array@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='37' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='37' column='1'/>
      <parameter type-id='3fe8b9c4' filepath='call.c' line='37' column='1'/>
      <parameter type-id='eaa32e2f' filepath='call.c' line='37' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='37' column='1'/>
      <parameter type-id='505bed1a' filepath='call.c' line='38' column='1'/>
      <parameter type-id='505bed1a' filepath='call.c' line='38' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='38' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_set_device_array' mangled-name='plm_call_set_device_array' filepath='call.c' line='45' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_set_device_array@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='45' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='45' column='1'/>
      <parameter type-id='3fe8b9c4' filepath='call.c' line='45' column='1'/>
      <parameter type-id='eaa32e2f' filepath='call.c' line='45' column='1'/>
      <parameter type-id='9da381c4' filepath='call.c' line='46' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='46' column='1'/>
      <parameter type-id='505bed1a' filepath='call.c' line='46' column='1'/>
      <parameter type-id='505bed1a' filepath='call.c' line='47' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='47' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_set_device' mangled-name='plm_call_set_device' filepath='call.c' line='53' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_set_device@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='53' column='1'/>
      <parameter type-id='35c6dcc7' filepath='call.c' line='53' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_set_int' mangled-name='plm_call_set_int' filepath='call.c' line='58' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_set_int@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='58' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='58' column='1'/>
      <parameter type-id='9da381c4' filepath='call.c' line='58' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_set_uint' mangled-name='plm_call_set_uint' filepath='call.c' line='63' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_set_uint@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='63' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='63' column='1'/>
      <parameter type-id='9c313c2d' filepath='call.c' line='63' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_set_real' mangled-name='plm_call_set_real' filepath='call.c' line='68' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_set_real@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='68' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='68' column='1'/>
      <parameter type-id='a0eb0f08' filepath='call.c' line='68' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_set_complex' mangled-name='plm_call_set_complex' filepath='call.c' line='73' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_set_complex@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='73' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='73' column='1'/>
      <parameter type-id='a0eb0f08' filepath='call.c' line='73' column='1'/>
      <parameter type-id='a0eb0f08' filepath='call.c' line='73' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_layout' mangled-name='plm_call_layout' filepath='call.c' line='79' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_layout@@POLYLOOM_0'>
      <parameter type-id='cb785ebf' filepath='call.c' line='79' column='1'/>
      <parameter type-id='cb785ebf' filepath='call.c' line='79' column='1'/>
      <parameter type-id='5a3c22f5' filepath='call.c' line='79' column='1'/>
      <parameter type-id='95e97e5e' filepath='call.c' line='79' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_run' mangled-name='plm_call_run' filepath='call.c' line='94' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_run@@POLYLOOM_0'>
      <parameter type-id='5a3c22f5' filepath='call.c' line='94' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_call_prepare' mangled-name='plm_call_prepare' filepath='call.c' line='99' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_call_prepare@@POLYLOOM_0'>
      <parameter type-id='29d60a15' filepath='call.c' line='99' column='1'/>
      <parameter type-id='d9a71e18' filepath='call.c' line='99' column='1'/>
      <parameter type-id='7292109c' filepath='call.c' line='99' column='1'/>
      <parameter type-id='5a3c22f5' filepath='call.c' line='100' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <class-decl name='plm_device' is-struct='yes' visibility='default' filepath='driver.h' line='23' column='1' is-declaration-only='yes' id='6fd6ffbf'/>
    <class-decl name='plm_program' is-struct='yes' visibility='default' filepath='program.h' line='7' column='1' is-declaration-only='yes' id='fd75f277'/>
    <function-type size-in-bits='64' id='ee076206'>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='calls.c' language='LANG_C11'>
    <qualified-type-def type-id='733f74ad' const='yes' id='42ee1c82'/>
    <pointer-type-def type-id='42ee1c82' size-in-bits='64' id='04d71c78'/>
    <function-decl name='plm_builder_add_call' mangled-name='plm_builder_add_call' filepath='calls.c' line='21' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_add_call@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='calls.c' line='21' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='21' column='1'/>
      <parameter type-id='95e97e5e' filepath='calls.c' line='21' column='1'/>
      <parameter type-id='c4652b5a' filepath='calls.c' line='22' column='1'/>
      <parameter type-id='95e97e5e' filepath='calls.c' line='22' column='1'/>
      <parameter type-id='c4652b5a' filepath='calls.c' line='23' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='23' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_add_verbatim' mangled-name='plm_builder_add_verbatim' filepath='calls.c' line='31' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_add_verbatim@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='calls.c' line='31' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='31' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='31' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='32' column='1'/>
      <parameter type-id='95e97e5e' filepath='calls.c' line='32' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='32' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_builder_set_c_type' mangled-name='plm_builder_set_c_type' filepath='calls.c' line='42' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_builder_set_c_type@@POLYLOOM_0'>
      <parameter type-id='bd6af5c2' filepath='calls.c' line='42' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='42' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='42' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_merge' mangled-name='plm_merge' filepath='calls.c' line='51' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_merge@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='calls.c' line='51' column='1'/>
      <parameter type-id='95e97e5e' filepath='calls.c' line='51' column='1'/>
      <parameter type-id='04d71c78' filepath='calls.c' line='51' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_inline_callable_kernel' mangled-name='plm_inline_callable_kernel' filepath='calls.c' line='60' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_inline_callable_kernel@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='calls.c' line='60' column='1'/>
      <parameter type-id='733f74ad' filepath='calls.c' line='60' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='61' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_add_preamble' mangled-name='plm_add_preamble' filepath='calls.c' line='72' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_add_preamble@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='calls.c' line='72' column='1'/>
      <parameter type-id='733f74ad' filepath='calls.c' line='72' column='1'/>
      <parameter type-id='80f4b756' filepath='calls.c' line='72' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_add_compile_flags' mangled-name='plm_add_compile_flags' filepath='calls.c' line='76' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_add_compile_flags@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='calls.c' line='76' column='1'/>
      <parameter type-id='733f74ad' filepath='calls.c' line='76' column='1'/>
      <parameter type-id='95e97e5e' filepath='calls.c' line='76' column='1'/>
      <parameter type-id='13956559' filepath='calls.c' line='77' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_add_link_flags' mangled-name='plm_add_link_flags' filepath='calls.c' line='81' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_add_link_flags@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='calls.c' line='81' column='1'/>
      <parameter type-id='733f74ad' filepath='calls.c' line='81' column='1'/>
      <parameter type-id='95e97e5e' filepath='calls.c' line='81' column='1'/>
      <parameter type-id='13956559' filepath='calls.c' line='82' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='code.c' language='LANG_C11'>
    <typedef-decl name='plm_code' type-id='e0ab3a18' filepath='polyloom.h' line='594' column='1' id='962a74f5'/>
    <typedef-decl name='size_t' type-id='f0981eec' filepath='stddef.h' line='214' column='1' id='b59d7dce'/>
    <qualified-type-def type-id='962a74f5' const='yes' id='61bb5b85'/>
    <pointer-type-def type-id='61bb5b85' size-in-bits='64' id='88f1547d'/>
    <pointer-type-def type-id='962a74f5' size-in-bits='64' id='f0b0772e'/>
    <pointer-type-def type-id='f0b0772e' size-in-bits='64' id='e9cb5b4c'/>
    <class-decl name='plm_code' is-struct='yes' visibility='default' filepath='code.c' line='13' column='1' is-declaration-only='yes' id='e0ab3a18'/>
    <function-decl name='plm_generate_code' mangled-name='plm_generate_code' filepath='code.c' line='44' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_generate_code@@POLYLOOM_0'>
      <parameter type-id='e9cb5b4c' filepath='code.c' line='44' column='1'/>
      <parameter type-id='733f74ad' filepath='code.c' line='44' column='1'/>
      <parameter type-id='80f4b756' filepath='code.c' line='44' column='1'/>
      <parameter type-id='f0981eeb' filepath='code.c' line='45' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_code_free' mangled-name='plm_code_free' filepath='code.c' line='58' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_code_free@@POLYLOOM_0'>
      <parameter type-id='f0b0772e' filepath='code.c' line='58' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_code_source' mangled-name='plm_code_source' filepath='code.c' line='67' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_code_source@@POLYLOOM_0'>
      <parameter type-id='88f1547d' filepath='code.c' line='67' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_code_source_length' mangled-name='plm_code_source_length' filepath='code.c' line='71' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_code_source_length@@POLYLOOM_0'>
      <parameter type-id='88f1547d' filepath='code.c' line='71' column='1'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='plm_code_header' mangled-name='plm_code_header' filepath='code.c' line='75' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_code_header@@POLYLOOM_0'>
      <parameter type-id='88f1547d' filepath='code.c' line='75' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_code_function' mangled-name='plm_code_function' filepath='code.c' line='79' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_code_function@@POLYLOOM_0'>
      <parameter type-id='88f1547d' filepath='code.c' line='79' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='compute.c' language='LANG_C11'>
    <function-decl name='plm_compute' mangled-name='plm_compute' filepath='compute.c' line='5' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_compute@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='compute.c' line='5' column='1'/>
      <parameter type-id='733f74ad' filepath='compute.c' line='5' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='5' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='6' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='6' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='6' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='7' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='7' column='1'/>
      <parameter type-id='2d091ebd' filepath='compute.c' line='8' column='1'/>
      <parameter type-id='3fe8b9c4' filepath='compute.c' line='8' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='8' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='9' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_precompute' mangled-name='plm_precompute' filepath='compute.c' line='19' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_precompute@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='compute.c' line='19' column='1'/>
      <parameter type-id='733f74ad' filepath='compute.c' line='19' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='19' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='20' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='20' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='21' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='21' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='21' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='22' column='1'/>
      <parameter type-id='2d091ebd' filepath='compute.c' line='22' column='1'/>
      <parameter type-id='3fe8b9c4' filepath='compute.c' line='22' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='23' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='23' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_add_prefetch' mangled-name='plm_add_prefetch' filepath='compute.c' line='33' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_add_prefetch@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='compute.c' line='33' column='1'/>
      <parameter type-id='733f74ad' filepath='compute.c' line='33' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='33' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='34' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='34' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='35' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='35' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='35' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='36' column='1'/>
      <parameter type-id='2d091ebd' filepath='compute.c' line='36' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='37' column='1'/>
      <parameter type-id='80f4b756' filepath='compute.c' line='37' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='device.c' language='LANG_C11'>
    <qualified-type-def type-id='e0fead0a' const='yes' id='204b86fa'/>
    <pointer-type-def type-id='204b86fa' size-in-bits='64' id='a6e53970'/>
    <qualified-type-def type-id='a2885efc' const='yes' id='d4fad78c'/>
    <pointer-type-def type-id='d4fad78c' size-in-bits='64' id='ece17a52'/>
    <pointer-type-def type-id='35c6dcc7' size-in-bits='64' id='950dc917'/>
    <pointer-type-def type-id='dd41af7f' size-in-bits='64' id='a36702cf'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <function-decl name='plm_device_names' mangled-name='plm_device_names' filepath='device.c' line='13' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_names@@POLYLOOM_0'>
      <parameter type-id='9b23c9ad' filepath='device.c' line='13' column='1'/>
      <parameter type-id='80f4b756' filepath='device.c' line='13' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_device_open' mangled-name='plm_device_open' filepath='device.c' line='22' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_open@@POLYLOOM_0'>
      <parameter type-id='950dc917' filepath='device.c' line='22' column='1'/>
      <parameter type-id='80f4b756' filepath='device.c' line='22' column='1'/>
      <parameter type-id='80f4b756' filepath='device.c' line='22' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='22' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_device_with_new_stream' mangled-name='plm_device_with_new_stream' filepath='device.c' line='29' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_with_new_stream@@POLYLOOM_0'>
      <parameter type-id='950dc917' filepath='device.c' line='29' column='1'/>
      <parameter type-id='a6e53970' filepath='device.c' line='29' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_device_retain' mangled-name='plm_device_retain' filepath='device.c' line='37' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_retain@@POLYLOOM_0'>
      <parameter type-id='35c6dcc7' filepath='device.c' line='37' column='1'/>
      <return type-id='35c6dcc7'/>
    </function-decl>
    <function-decl name='plm_device_release' mangled-name='plm_device_release' filepath='device.c' line='41' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_release@@POLYLOOM_0'>
      <parameter type-id='35c6dcc7' filepath='device.c' line='41' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_device_target' mangled-name='plm_device_target' filepath='device.c' line='45' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_target@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='45' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_device_name' mangled-name='plm_device_name' filepath='device.c' line='49' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_name@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='49' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_device_index' mangled-name='plm_device_index' filepath='device.c' line='53' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_index@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='53' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_device_stream' mangled-name='plm_device_stream' filepath='device.c' line='57' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_stream@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='57' column='1'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='plm_device_synchronize' mangled-name='plm_device_synchronize' filepath='device.c' line='61' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_synchronize@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='61' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_device_allocate' mangled-name='plm_device_allocate' filepath='device.c' line='83' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_allocate@@POLYLOOM_0'>
      <parameter type-id='63e171df' filepath='device.c' line='83' column='1'/>
      <parameter type-id='a6e53970' filepath='device.c' line='83' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='83' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_device_free' mangled-name='plm_device_free' filepath='device.c' line='91' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_free@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='91' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='91' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_device_write' mangled-name='plm_device_write' filepath='device.c' line='96' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_write@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='96' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='96' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='96' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='97' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='97' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_device_read' mangled-name='plm_device_read' filepath='device.c' line='109' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_read@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='109' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='109' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='109' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='110' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='110' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_device_copy' mangled-name='plm_device_copy' filepath='device.c' line='122' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_device_copy@@POLYLOOM_0'>
      <parameter type-id='a6e53970' filepath='device.c' line='122' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='122' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='122' column='1'/>
      <parameter type-id='eaa32e2f' filepath='device.c' line='123' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='123' column='1'/>
      <parameter type-id='b59d7dce' filepath='device.c' line='123' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_compile_on' mangled-name='plm_compile_on' filepath='device.c' line='138' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_compile_on@@POLYLOOM_0'>
      <parameter type-id='a36702cf' filepath='device.c' line='138' column='1'/>
      <parameter type-id='733f74ad' filepath='device.c' line='138' column='1'/>
      <parameter type-id='35c6dcc7' filepath='device.c' line='138' column='1'/>
      <parameter type-id='f0981eeb' filepath='device.c' line='139' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_program_device' mangled-name='plm_program_device' filepath='device.c' line='149' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_device@@POLYLOOM_0'>
      <parameter type-id='ece17a52' filepath='device.c' line='149' column='1'/>
      <return type-id='35c6dcc7'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='fusion.c' language='LANG_C11'>
    <function-decl name='plm_chain_kernels' mangled-name='plm_chain_kernels' filepath='fusion.c' line='6' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_chain_kernels@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='fusion.c' line='6' column='1'/>
      <parameter type-id='95e97e5e' filepath='fusion.c' line='6' column='1'/>
      <parameter type-id='04d71c78' filepath='fusion.c' line='6' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_repeat_kernel' mangled-name='plm_repeat_kernel' filepath='fusion.c' line='15' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_repeat_kernel@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='fusion.c' line='15' column='1'/>
      <parameter type-id='733f74ad' filepath='fusion.c' line='15' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='15' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='16' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='16' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='16' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='17' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_fuse_stencils' mangled-name='plm_fuse_stencils' filepath='fusion.c' line='27' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fuse_stencils@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='fusion.c' line='27' column='1'/>
      <parameter type-id='733f74ad' filepath='fusion.c' line='27' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='27' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='28' column='1'/>
      <parameter type-id='95e97e5e' filepath='fusion.c' line='28' column='1'/>
      <parameter type-id='95e97e5e' filepath='fusion.c' line='28' column='1'/>
      <parameter type-id='505bed1a' filepath='fusion.c' line='29' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='29' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='29' column='1'/>
      <parameter type-id='80f4b756' filepath='fusion.c' line='30' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='kernel.c' language='LANG_C11'>
    <typedef-decl name='plm_variable' type-id='4db6bd39' filepath='polyloom.h' line='259' column='1' id='6f00fd20'/>
    <qualified-type-def type-id='6f00fd20' const='yes' id='a3400b30'/>
    <pointer-type-def type-id='a3400b30' size-in-bits='64' id='17d179ee'/>
    <function-decl name='plm_kernel_retain' mangled-name='plm_kernel_retain' filepath='kernel.c' line='6' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_retain@@POLYLOOM_0'>
      <parameter type-id='132f8572' filepath='kernel.c' line='6' column='1'/>
      <return type-id='132f8572'/>
    </function-decl>
    <function-decl name='plm_kernel_release' mangled-name='plm_kernel_release' filepath='kernel.c' line='10' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_release@@POLYLOOM_0'>
      <parameter type-id='132f8572' filepath='kernel.c' line='10' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_kernel_name' mangled-name='plm_kernel_name' filepath='kernel.c' line='14' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_name@@POLYLOOM_0'>
      <parameter type-id='733f74ad' filepath='kernel.c' line='14' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_kernel_print' mangled-name='plm_kernel_print' filepath='kernel.c' line='18' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_print@@POLYLOOM_0'>
      <parameter type-id='9b23c9ad' filepath='kernel.c' line='18' column='1'/>
      <parameter type-id='733f74ad' filepath='kernel.c' line='18' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_argument_count' mangled-name='plm_kernel_argument_count' filepath='kernel.c' line='32' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_argument_count@@POLYLOOM_0'>
      <parameter type-id='733f74ad' filepath='kernel.c' line='32' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_kernel_argument' mangled-name='plm_kernel_argument' filepath='kernel.c' line='36' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_argument@@POLYLOOM_0'>
      <parameter type-id='733f74ad' filepath='kernel.c' line='36' column='1'/>
      <parameter type-id='95e97e5e' filepath='kernel.c' line='36' column='1'/>
      <return type-id='17d179ee'/>
    </function-decl>
    <function-decl name='plm_kernel_temporary_count' mangled-name='plm_kernel_temporary_count' filepath='kernel.c' line='40' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_temporary_count@@POLYLOOM_0'>
      <parameter type-id='733f74ad' filepath='kernel.c' line='40' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_kernel_temporary' mangled-name='plm_kernel_temporary' filepath='kernel.c' line='44' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_temporary@@POLYLOOM_0'>
      <parameter type-id='733f74ad' filepath='kernel.c' line='44' column='1'/>
      <parameter type-id='95e97e5e' filepath='kernel.c' line='44' column='1'/>
      <return type-id='17d179ee'/>
    </function-decl>
    <function-decl name='plm_kernel_inames' mangled-name='plm_kernel_inames' filepath='kernel.c' line='48' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_inames@@POLYLOOM_0'>
      <parameter type-id='9b23c9ad' filepath='kernel.c' line='48' column='1'/>
      <parameter type-id='733f74ad' filepath='kernel.c' line='48' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_variable_name' mangled-name='plm_variable_name' filepath='kernel.c' line='60' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_variable_name@@POLYLOOM_0'>
      <parameter type-id='17d179ee' filepath='kernel.c' line='60' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_variable_role' mangled-name='plm_variable_role' filepath='kernel.c' line='64' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_variable_role@@POLYLOOM_0'>
      <parameter type-id='17d179ee' filepath='kernel.c' line='64' column='1'/>
      <return type-id='b3dfbb70'/>
    </function-decl>
    <function-decl name='plm_variable_dtype' mangled-name='plm_variable_dtype' filepath='kernel.c' line='68' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_variable_dtype@@POLYLOOM_0'>
      <parameter type-id='17d179ee' filepath='kernel.c' line='68' column='1'/>
      <return type-id='3fe8b9c4'/>
    </function-decl>
    <function-decl name='plm_variable_rank' mangled-name='plm_variable_rank' filepath='kernel.c' line='72' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_variable_rank@@POLYLOOM_0'>
      <parameter type-id='17d179ee' filepath='kernel.c' line='72' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_variable_flags' mangled-name='plm_variable_flags' filepath='kernel.c' line='76' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_variable_flags@@POLYLOOM_0'>
      <parameter type-id='17d179ee' filepath='kernel.c' line='76' column='1'/>
      <return type-id='f0981eeb'/>
    </function-decl>
    <function-decl name='plm_variable_extent' mangled-name='plm_variable_extent' filepath='kernel.c' line='80' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_variable_extent@@POLYLOOM_0'>
      <parameter type-id='9b23c9ad' filepath='kernel.c' line='80' column='1'/>
      <parameter type-id='17d179ee' filepath='kernel.c' line='80' column='1'/>
      <parameter type-id='95e97e5e' filepath='kernel.c' line='80' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <class-decl name='plm_variable' is-struct='yes' visibility='default' filepath='kernel.h' line='48' column='1' is-declaration-only='yes' id='4db6bd39'/>
  </abi-instr>
  <abi-instr address-size='64' path='library.c' language='LANG_C11'>
    <typedef-decl name='plm_progress' type-id='b98b07cc' filepath='polyloom.h' line='86' column='1' id='081e21e3'/>
    <pointer-type-def type-id='fec2782a' size-in-bits='64' id='b98b07cc'/>
    <function-decl name='plm_version' mangled-name='plm_version' filepath='library.c' line='5' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_version@@POLYLOOM_0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_error_message' mangled-name='plm_error_message' filepath='library.c' line='9' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_error_message@@POLYLOOM_0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_free' mangled-name='plm_free' filepath='library.c' line='13' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_free@@POLYLOOM_0'>
      <parameter type-id='eaa32e2f' filepath='library.c' line='13' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_dtype_name' mangled-name='plm_dtype_name' filepath='library.c' line='17' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_dtype_name@@POLYLOOM_0'>
      <parameter type-id='3fe8b9c4' filepath='library.c' line='17' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_dtype_size' mangled-name='plm_dtype_size' filepath='library.c' line='21' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_dtype_size@@POLYLOOM_0'>
      <parameter type-id='3fe8b9c4' filepath='library.c' line='21' column='1'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='plm_set_progress' mangled-name='plm_set_progress' filepath='library.c' line='25' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_set_progress@@POLYLOOM_0'>
      <parameter type-id='081e21e3' filepath='library.c' line='25' column='1'/>
      <parameter type-id='eaa32e2f' filepath='library.c' line='25' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='fec2782a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='program.c' language='LANG_C11'>
    <function-decl name='plm_set_setting' mangled-name='plm_set_setting' filepath='program.c' line='7' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_set_setting@@POLYLOOM_0'>
      <parameter type-id='80f4b756' filepath='program.c' line='7' column='1'/>
      <parameter type-id='80f4b756' filepath='program.c' line='7' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_setting_is_on' mangled-name='plm_setting_is_on' filepath='program.c' line='14' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_setting_is_on@@POLYLOOM_0'>
      <parameter type-id='7292109c' filepath='program.c' line='14' column='1'/>
      <parameter type-id='80f4b756' filepath='program.c' line='14' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_compile' mangled-name='plm_compile' filepath='program.c' line='22' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_compile@@POLYLOOM_0'>
      <parameter type-id='a36702cf' filepath='program.c' line='22' column='1'/>
      <parameter type-id='733f74ad' filepath='program.c' line='22' column='1'/>
      <parameter type-id='80f4b756' filepath='program.c' line='22' column='1'/>
      <parameter type-id='f0981eeb' filepath='program.c' line='23' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_program_retain' mangled-name='plm_program_retain' filepath='program.c' line='34' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_retain@@POLYLOOM_0'>
      <parameter type-id='dd41af7f' filepath='program.c' line='34' column='1'/>
      <return type-id='dd41af7f'/>
    </function-decl>
    <function-decl name='plm_program_release' mangled-name='plm_program_release' filepath='program.c' line='38' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_release@@POLYLOOM_0'>
      <parameter type-id='dd41af7f' filepath='program.c' line='38' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_program_address' mangled-name='plm_program_address' filepath='program.c' line='42' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_address@@POLYLOOM_0'>
      <parameter type-id='ece17a52' filepath='program.c' line='42' column='1'/>
      <return type-id='a3cdd928'/>
    </function-decl>
    <function-decl name='plm_program_signature' mangled-name='plm_program_signature' filepath='program.c' line='46' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_signature@@POLYLOOM_0'>
      <parameter type-id='ece17a52' filepath='program.c' line='46' column='1'/>
      <return type-id='733f74ad'/>
    </function-decl>
    <function-decl name='plm_program_wait' mangled-name='plm_program_wait' filepath='program.c' line='50' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_wait@@POLYLOOM_0'>
      <parameter type-id='dd41af7f' filepath='program.c' line='50' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_program_is_optimized' mangled-name='plm_program_is_optimized' filepath='program.c' line='57' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_is_optimized@@POLYLOOM_0'>
      <parameter type-id='ece17a52' filepath='program.c' line='57' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='relation.c' language='LANG_C11'>
    <enum-decl name='plm_fact_kind' filepath='polyloom.h' line='556' column='1' id='1d1c72b5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_FACT_DOMAIN' value='0'/>
      <enumerator name='PLM_FACT_READ' value='1'/>
      <enumerator name='PLM_FACT_WRITE' value='2'/>
      <enumerator name='PLM_FACT_FLOW' value='3'/>
      <enumerator name='PLM_FACT_ANTI' value='4'/>
      <enumerator name='PLM_FACT_OUTPUT' value='5'/>
    </enum-decl>
    <enum-decl name='plm_name_kind' filepath='polyloom.h' line='491' column='1' id='a209c9fa'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_NAMES_PARAMETERS' value='0'/>
      <enumerator name='PLM_NAMES_INPUTS' value='1'/>
      <enumerator name='PLM_NAMES_OUTPUTS' value='2'/>
    </enum-decl>
    <typedef-decl name='plm_fact' type-id='1a981b5b' filepath='polyloom.h' line='554' column='1' id='ea9b44be'/>
    <typedef-decl name='plm_fact_kind' type-id='1d1c72b5' filepath='polyloom.h' line='563' column='1' id='8627c8b9'/>
    <typedef-decl name='plm_facts' type-id='0572bff8' filepath='polyloom.h' line='553' column='1' id='1f6d4eb7'/>
    <typedef-decl name='plm_name_kind' type-id='a209c9fa' filepath='polyloom.h' line='495' column='1' id='ebb65b66'/>
    <typedef-decl name='plm_relation' type-id='64cf7d15' filepath='polyloom.h' line='489' column='1' id='6ce4ff44'/>
    <qualified-type-def type-id='ea9b44be' const='yes' id='ef7aa5ae'/>
    <pointer-type-def type-id='ef7aa5ae' size-in-bits='64' id='82128ecc'/>
    <qualified-type-def type-id='1f6d4eb7' const='yes' id='db131ae7'/>
    <pointer-type-def type-id='db131ae7' size-in-bits='64' id='ac1330b7'/>
    <qualified-type-def type-id='6ce4ff44' const='yes' id='74906bd4'/>
    <pointer-type-def type-id='74906bd4' size-in-bits='64' id='7d5a00da'/>
    <pointer-type-def type-id='1f6d4eb7' size-in-bits='64' id='116108ae'/>
    <pointer-type-def type-id='116108ae' size-in-bits='64' id='dfc067cc'/>
    <pointer-type-def type-id='6ce4ff44' size-in-bits='64' id='ebcdcff5'/>
    <pointer-type-def type-id='ebcdcff5' size-in-bits='64' id='13fe3c0d'/>
    <class-decl name='plm_facts' is-struct='yes' visibility='default' filepath='relation.c' line='7' column='1' is-declaration-only='yes' id='0572bff8'/>
    <function-decl name='plm_relation_parse' mangled-name='plm_relation_parse' filepath='relation.c' line='57' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_parse@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='57' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='57' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_free' mangled-name='plm_relation_free' filepath='relation.c' line='61' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_free@@POLYLOOM_0'>
      <parameter type-id='ebcdcff5' filepath='relation.c' line='61' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_relation_text' mangled-name='plm_relation_text' filepath='relation.c' line='66' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_text@@POLYLOOM_0'>
      <parameter type-id='7d5a00da' filepath='relation.c' line='66' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_relation_is_map' mangled-name='plm_relation_is_map' filepath='relation.c' line='70' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_is_map@@POLYLOOM_0'>
      <parameter type-id='7d5a00da' filepath='relation.c' line='70' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_relation_names' mangled-name='plm_relation_names' filepath='relation.c' line='74' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_names@@POLYLOOM_0'>
      <parameter type-id='9b23c9ad' filepath='relation.c' line='74' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='74' column='1'/>
      <parameter type-id='ebb65b66' filepath='relation.c' line='74' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_union' mangled-name='plm_relation_union' filepath='relation.c' line='84' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_union@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='84' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='84' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='85' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_intersect' mangled-name='plm_relation_intersect' filepath='relation.c' line='89' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_intersect@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='89' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='89' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='90' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_subtract' mangled-name='plm_relation_subtract' filepath='relation.c' line='94' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_subtract@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='94' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='94' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='95' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_compose' mangled-name='plm_relation_compose' filepath='relation.c' line='99' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_compose@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='99' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='99' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='100' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_intersect_domain' mangled-name='plm_relation_intersect_domain' filepath='relation.c' line='104' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_intersect_domain@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='104' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='104' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='105' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_intersect_range' mangled-name='plm_relation_intersect_range' filepath='relation.c' line='109' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_intersect_range@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='109' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='109' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='110' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_reverse' mangled-name='plm_relation_reverse' filepath='relation.c' line='114' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_reverse@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='114' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='114' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_domain' mangled-name='plm_relation_domain' filepath='relation.c' line='118' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_domain@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='118' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='118' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_range' mangled-name='plm_relation_range' filepath='relation.c' line='122' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_range@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='122' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='122' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_is_empty' mangled-name='plm_relation_is_empty' filepath='relation.c' line='126' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_is_empty@@POLYLOOM_0'>
      <parameter type-id='7292109c' filepath='relation.c' line='126' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='126' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_is_subset' mangled-name='plm_relation_is_subset' filepath='relation.c' line='130' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_is_subset@@POLYLOOM_0'>
      <parameter type-id='7292109c' filepath='relation.c' line='130' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='130' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='130' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_is_equal' mangled-name='plm_relation_is_equal' filepath='relation.c' line='134' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_is_equal@@POLYLOOM_0'>
      <parameter type-id='7292109c' filepath='relation.c' line='134' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='134' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='134' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_is_injective' mangled-name='plm_relation_is_injective' filepath='relation.c' line='138' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_is_injective@@POLYLOOM_0'>
      <parameter type-id='7292109c' filepath='relation.c' line='138' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='138' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_project_out' mangled-name='plm_relation_project_out' filepath='relation.c' line='142' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_project_out@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='142' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='142' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='143' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_rename' mangled-name='plm_relation_rename' filepath='relation.c' line='148' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_rename@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='148' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='148' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='149' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='149' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_bound' mangled-name='plm_relation_bound' filepath='relation.c' line='159' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_bound@@POLYLOOM_0'>
      <parameter type-id='9b23c9ad' filepath='relation.c' line='159' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='159' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='159' column='1'/>
      <parameter type-id='95e97e5e' filepath='relation.c' line='160' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_relation_constant_bound' mangled-name='plm_relation_constant_bound' filepath='relation.c' line='170' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_relation_constant_bound@@POLYLOOM_0'>
      <parameter type-id='cb785ebf' filepath='relation.c' line='170' column='1'/>
      <parameter type-id='7d5a00da' filepath='relation.c' line='170' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='170' column='1'/>
      <parameter type-id='95e97e5e' filepath='relation.c' line='171' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_domain' mangled-name='plm_kernel_domain' filepath='relation.c' line='202' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_domain@@POLYLOOM_0'>
      <parameter type-id='13fe3c0d' filepath='relation.c' line='202' column='1'/>
      <parameter type-id='733f74ad' filepath='relation.c' line='202' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='202' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_domains' mangled-name='plm_kernel_domains' filepath='relation.c' line='207' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_domains@@POLYLOOM_0'>
      <parameter type-id='dfc067cc' filepath='relation.c' line='207' column='1'/>
      <parameter type-id='733f74ad' filepath='relation.c' line='207' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_accesses' mangled-name='plm_kernel_accesses' filepath='relation.c' line='211' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_accesses@@POLYLOOM_0'>
      <parameter type-id='dfc067cc' filepath='relation.c' line='211' column='1'/>
      <parameter type-id='733f74ad' filepath='relation.c' line='211' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='211' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_dependences' mangled-name='plm_kernel_dependences' filepath='relation.c' line='215' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_dependences@@POLYLOOM_0'>
      <parameter type-id='dfc067cc' filepath='relation.c' line='215' column='1'/>
      <parameter type-id='733f74ad' filepath='relation.c' line='215' column='1'/>
      <parameter type-id='80f4b756' filepath='relation.c' line='215' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_facts_free' mangled-name='plm_facts_free' filepath='relation.c' line='219' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_facts_free@@POLYLOOM_0'>
      <parameter type-id='116108ae' filepath='relation.c' line='219' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_facts_count' mangled-name='plm_facts_count' filepath='relation.c' line='224' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_facts_count@@POLYLOOM_0'>
      <parameter type-id='ac1330b7' filepath='relation.c' line='224' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_facts_at' mangled-name='plm_facts_at' filepath='relation.c' line='228' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_facts_at@@POLYLOOM_0'>
      <parameter type-id='ac1330b7' filepath='relation.c' line='228' column='1'/>
      <parameter type-id='95e97e5e' filepath='relation.c' line='228' column='1'/>
      <return type-id='82128ecc'/>
    </function-decl>
    <function-decl name='plm_fact_kind_of' mangled-name='plm_fact_kind_of' filepath='relation.c' line='232' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fact_kind_of@@POLYLOOM_0'>
      <parameter type-id='82128ecc' filepath='relation.c' line='232' column='1'/>
      <return type-id='8627c8b9'/>
    </function-decl>
    <function-decl name='plm_fact_relation' mangled-name='plm_fact_relation' filepath='relation.c' line='236' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fact_relation@@POLYLOOM_0'>
      <parameter type-id='82128ecc' filepath='relation.c' line='236' column='1'/>
      <return type-id='7d5a00da'/>
    </function-decl>
    <function-decl name='plm_fact_variable' mangled-name='plm_fact_variable' filepath='relation.c' line='240' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fact_variable@@POLYLOOM_0'>
      <parameter type-id='82128ecc' filepath='relation.c' line='240' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_fact_statement' mangled-name='plm_fact_statement' filepath='relation.c' line='244' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fact_statement@@POLYLOOM_0'>
      <parameter type-id='82128ecc' filepath='relation.c' line='244' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_fact_sink' mangled-name='plm_fact_sink' filepath='relation.c' line='248' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fact_sink@@POLYLOOM_0'>
      <parameter type-id='82128ecc' filepath='relation.c' line='248' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_fact_is_exact' mangled-name='plm_fact_is_exact' filepath='relation.c' line='252' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fact_is_exact@@POLYLOOM_0'>
      <parameter type-id='82128ecc' filepath='relation.c' line='252' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='plm_relation' is-struct='yes' visibility='default' filepath='relation.h' line='12' column='1' is-declaration-only='yes' id='64cf7d15'/>
    <class-decl name='plm_fact' is-struct='yes' visibility='default' filepath='relations.h' line='10' column='1' is-declaration-only='yes' id='1a981b5b'/>
  </abi-instr>
  <abi-instr address-size='64' path='report.c' language='LANG_C11'>
    <enum-decl name='plm_report_kind' filepath='polyloom.h' line='767' column='1' id='1012d579'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLM_REPORT_NONE' value='0'/>
      <enumerator name='PLM_REPORT_FLAG' value='1'/>
      <enumerator name='PLM_REPORT_INTEGER' value='2'/>
      <enumerator name='PLM_REPORT_REAL' value='3'/>
      <enumerator name='PLM_REPORT_TEXT' value='4'/>
      <enumerator name='PLM_REPORT_LIST' value='5'/>
      <enumerator name='PLM_REPORT_RECORD' value='6'/>
    </enum-decl>
    <typedef-decl name='plm_report_kind' type-id='1012d579' filepath='polyloom.h' line='775' column='1' id='389fbb55'/>
    <qualified-type-def type-id='6778ddda' const='yes' id='c8bf102a'/>
    <pointer-type-def type-id='c8bf102a' size-in-bits='64' id='04c63000'/>
    <function-decl name='plm_report_free' mangled-name='plm_report_free' filepath='report.c' line='3' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_free@@POLYLOOM_0'>
      <parameter type-id='19571c47' filepath='report.c' line='3' column='1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plm_report_kind_of' mangled-name='plm_report_kind_of' filepath='report.c' line='8' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_kind_of@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='8' column='1'/>
      <return type-id='389fbb55'/>
    </function-decl>
    <function-decl name='plm_report_length' mangled-name='plm_report_length' filepath='report.c' line='12' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_length@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='12' column='1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='plm_report_item' mangled-name='plm_report_item' filepath='report.c' line='17' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_item@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='17' column='1'/>
      <parameter type-id='95e97e5e' filepath='report.c' line='17' column='1'/>
      <return type-id='04c63000'/>
    </function-decl>
    <function-decl name='plm_report_field' mangled-name='plm_report_field' filepath='report.c' line='21' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_field@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='21' column='1'/>
      <parameter type-id='80f4b756' filepath='report.c' line='21' column='1'/>
      <return type-id='04c63000'/>
    </function-decl>
    <function-decl name='plm_report_key' mangled-name='plm_report_key' filepath='report.c' line='25' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_key@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='25' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plm_report_integer' mangled-name='plm_report_integer' filepath='report.c' line='29' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_integer@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='29' column='1'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='plm_report_real' mangled-name='plm_report_real' filepath='report.c' line='34' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_real@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='34' column='1'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='plm_report_text' mangled-name='plm_report_text' filepath='report.c' line='38' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_report_text@@POLYLOOM_0'>
      <parameter type-id='04c63000' filepath='report.c' line='38' column='1'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='serialize.c' language='LANG_C11'>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <function-decl name='plm_kernel_hash' mangled-name='plm_kernel_hash' filepath='serialize.c' line='6' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_hash@@POLYLOOM_0'>
      <parameter type-id='5d6479ae' filepath='serialize.c' line='6' column='1'/>
      <parameter type-id='733f74ad' filepath='serialize.c' line='6' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_equal' mangled-name='plm_kernel_equal' filepath='serialize.c' line='14' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_equal@@POLYLOOM_0'>
      <parameter type-id='7292109c' filepath='serialize.c' line='14' column='1'/>
      <parameter type-id='733f74ad' filepath='serialize.c' line='14' column='1'/>
      <parameter type-id='733f74ad' filepath='serialize.c' line='14' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_serialize' mangled-name='plm_kernel_serialize' filepath='serialize.c' line='28' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_serialize@@POLYLOOM_0'>
      <parameter type-id='63e171df' filepath='serialize.c' line='28' column='1'/>
      <parameter type-id='78c01427' filepath='serialize.c' line='28' column='1'/>
      <parameter type-id='733f74ad' filepath='serialize.c' line='28' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_kernel_deserialize' mangled-name='plm_kernel_deserialize' filepath='serialize.c' line='37' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_kernel_deserialize@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='serialize.c' line='37' column='1'/>
      <parameter type-id='eaa32e2f' filepath='serialize.c' line='37' column='1'/>
      <parameter type-id='b59d7dce' filepath='serialize.c' line='37' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_program_serialize' mangled-name='plm_program_serialize' filepath='serialize.c' line='45' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_serialize@@POLYLOOM_0'>
      <parameter type-id='63e171df' filepath='serialize.c' line='45' column='1'/>
      <parameter type-id='78c01427' filepath='serialize.c' line='45' column='1'/>
      <parameter type-id='dd41af7f' filepath='serialize.c' line='45' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_program_deserialize' mangled-name='plm_program_deserialize' filepath='serialize.c' line='54' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_program_deserialize@@POLYLOOM_0'>
      <parameter type-id='a36702cf' filepath='serialize.c' line='54' column='1'/>
      <parameter type-id='eaa32e2f' filepath='serialize.c' line='54' column='1'/>
      <parameter type-id='b59d7dce' filepath='serialize.c' line='54' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='threads.c' language='LANG_C11'>
    <function-decl name='plm_set_thread_count' mangled-name='plm_set_thread_count' filepath='threads.c' line='5' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_set_thread_count@@POLYLOOM_0'>
      <parameter type-id='95e97e5e' filepath='threads.c' line='5' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_thread_count' mangled-name='plm_thread_count' filepath='threads.c' line='11' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_thread_count@@POLYLOOM_0'>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='transform.c' language='LANG_C11'>
    <qualified-type-def type-id='3fe8b9c4' const='yes' id='fb729ad4'/>
    <pointer-type-def type-id='fb729ad4' size-in-bits='64' id='d369fdda'/>
    <function-decl name='plm_add_dtypes' mangled-name='plm_add_dtypes' filepath='transform.c' line='17' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_add_dtypes@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='17' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='17' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='17' column='1'/>
      <parameter type-id='13956559' filepath='transform.c' line='18' column='1'/>
      <parameter type-id='d369fdda' filepath='transform.c' line='18' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_add_and_infer_dtypes' mangled-name='plm_add_and_infer_dtypes' filepath='transform.c' line='27' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_add_and_infer_dtypes@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='27' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='27' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='27' column='1'/>
      <parameter type-id='13956559' filepath='transform.c' line='28' column='1'/>
      <parameter type-id='d369fdda' filepath='transform.c' line='28' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_fix_parameters' mangled-name='plm_fix_parameters' filepath='transform.c' line='37' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fix_parameters@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='37' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='37' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='37' column='1'/>
      <parameter type-id='13956559' filepath='transform.c' line='38' column='1'/>
      <parameter type-id='13956559' filepath='transform.c' line='38' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_assume' mangled-name='plm_assume' filepath='transform.c' line='46' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_assume@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='46' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='46' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='46' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_split_iname' mangled-name='plm_split_iname' filepath='transform.c' line='53' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_split_iname@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='53' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='53' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='53' column='1'/>
      <parameter type-id='9da381c4' filepath='transform.c' line='54' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='54' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='54' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='55' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='55' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='55' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='56' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='56' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_tag_inames' mangled-name='plm_tag_inames' filepath='transform.c' line='65' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_tag_inames@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='65' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='65' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='65' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_chunk_iname' mangled-name='plm_chunk_iname' filepath='transform.c' line='72' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_chunk_iname@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='72' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='72' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='72' column='1'/>
      <parameter type-id='9da381c4' filepath='transform.c' line='73' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='73' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='73' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='74' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='74' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='74' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='75' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='75' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_prioritize_loops' mangled-name='plm_prioritize_loops' filepath='transform.c' line='84' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_prioritize_loops@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='84' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='84' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='84' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_join_inames' mangled-name='plm_join_inames' filepath='transform.c' line='91' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_join_inames@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='91' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='91' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='91' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='92' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='92' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='92' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_rename_iname' mangled-name='plm_rename_iname' filepath='transform.c' line='99' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_rename_iname@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='99' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='99' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='99' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='100' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='100' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='100' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='101' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_duplicate_inames' mangled-name='plm_duplicate_inames' filepath='transform.c' line='109' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_duplicate_inames@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='109' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='109' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='109' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='110' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='110' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='110' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='111' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_map_domain' mangled-name='plm_map_domain' filepath='transform.c' line='118' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_map_domain@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='118' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='118' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='118' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_split_reduction_inward' mangled-name='plm_split_reduction_inward' filepath='transform.c' line='125' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_split_reduction_inward@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='125' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='125' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='126' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='126' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_accumulation_to_reduction' mangled-name='plm_accumulation_to_reduction' filepath='transform.c' line='133' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_accumulation_to_reduction@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='133' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='133' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='134' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='134' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_pad_inames' mangled-name='plm_pad_inames' filepath='transform.c' line='141' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_pad_inames@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='141' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='141' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='141' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_split_reduction_outward' mangled-name='plm_split_reduction_outward' filepath='transform.c' line='148' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_split_reduction_outward@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='148' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='148' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='149' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='149' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_extract_subst' mangled-name='plm_extract_subst' filepath='transform.c' line='156' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_extract_subst@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='156' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='156' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='156' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='157' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='157' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='157' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_assignment_to_subst' mangled-name='plm_assignment_to_subst' filepath='transform.c' line='165' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_assignment_to_subst@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='165' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='165' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='165' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='166' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='166' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='167' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_expand_subst' mangled-name='plm_expand_subst' filepath='transform.c' line='174' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_expand_subst@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='174' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='174' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='174' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_buffer_array' mangled-name='plm_buffer_array' filepath='transform.c' line='178' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_buffer_array@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='178' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='178' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='178' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='179' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='179' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='179' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='180' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='180' column='1'/>
      <parameter type-id='2d091ebd' filepath='transform.c' line='180' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_privatize_temporaries_with_inames' mangled-name='plm_privatize_temporaries_with_inames' filepath='transform.c' line='188' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_privatize_temporaries_with_inames@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='188' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='188' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='189' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='189' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_set_temporary_address_space' mangled-name='plm_set_temporary_address_space' filepath='transform.c' line='196' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_set_temporary_address_space@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='196' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='196' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='197' column='1'/>
      <parameter type-id='2d091ebd' filepath='transform.c' line='197' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_tag_array_axes' mangled-name='plm_tag_array_axes' filepath='transform.c' line='204' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_tag_array_axes@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='204' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='204' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='204' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='205' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_split_array_axis' mangled-name='plm_split_array_axis' filepath='transform.c' line='213' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_split_array_axis@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='213' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='213' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='213' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='214' column='1'/>
      <parameter type-id='9da381c4' filepath='transform.c' line='214' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='214' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_rename_argument' mangled-name='plm_rename_argument' filepath='transform.c' line='221' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_rename_argument@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='221' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='221' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='221' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='222' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='222' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_assume_collision_free' mangled-name='plm_assume_collision_free' filepath='transform.c' line='230' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_assume_collision_free@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='230' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='230' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='231' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_make_atomic' mangled-name='plm_make_atomic' filepath='transform.c' line='238' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_make_atomic@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='238' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='238' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='238' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_tag_instructions' mangled-name='plm_tag_instructions' filepath='transform.c' line='242' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_tag_instructions@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='242' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='242' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='242' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='243' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_remove_instructions' mangled-name='plm_remove_instructions' filepath='transform.c' line='250' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_remove_instructions@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='250' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='250' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='250' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_add_barrier' mangled-name='plm_add_barrier' filepath='transform.c' line='257' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_add_barrier@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='257' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='257' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='257' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='258' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='258' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_set_argument_order' mangled-name='plm_set_argument_order' filepath='transform.c' line='266' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_set_argument_order@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='266' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='266' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='267' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_remove_unused_arguments' mangled-name='plm_remove_unused_arguments' filepath='transform.c' line='274' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_remove_unused_arguments@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='274' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='274' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_to_batched' mangled-name='plm_to_batched' filepath='transform.c' line='278' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_to_batched@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='278' column='1'/>
      <parameter type-id='733f74ad' filepath='transform.c' line='278' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='278' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='279' column='1'/>
      <parameter type-id='80f4b756' filepath='transform.c' line='279' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
    <function-decl name='plm_fuse_kernels' mangled-name='plm_fuse_kernels' filepath='transform.c' line='286' column='1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plm_fuse_kernels@@POLYLOOM_0'>
      <parameter type-id='8bcee988' filepath='transform.c' line='286' column='1'/>
      <parameter type-id='95e97e5e' filepath='transform.c' line='286' column='1'/>
      <parameter type-id='04d71c78' filepath='transform.c' line='286' column='1'/>
      <parameter type-id='13956559' filepath='transform.c' line='287' column='1'/>
      <return type-id='d36ac4c2'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
