using Polyloom, Random, Test

Random.seed!(2)
A, B, a = rand(-9:9, 7, 5), rand(-9:9, 5, 6), rand(-9:9, 12)

matmul = make_kernel("{ [i, j, k] : 1 <= i <= n and 1 <= j <= m and 1 <= k <= l }",
                     "C[i, j] = sum(k, A[i, k] * B[k, j])")
matmul = add_and_infer_dtypes(matmul, (:A, :B) => Int)
tiled = split_iname(matmul, :i, 4; outer_iname=:io, inner_iname=:ii, slabs=(1, 1))

@testset "$name keeps a product" for (name, kernel) in pairs((;
    tiled=prioritize_loops(tag_inames(tiled; ii=:unr), :j, :io),
    chunked=chunk_iname(matmul, :j, 2),
    joined=join_inames(fix_parameters(matmul; m=6), (:i, :j)),
    renamed=duplicate_inames(rename_iname(matmul, :i, :row), :row; suffix="_copy"),
    skewed=map_domain(matmul, isl"{ [i, j] -> [s, t] : s = j and t = i + j }"),
    inward=split_reduction_inward(split_iname(matmul, :k, 2), :k_inner),
    outward=split_reduction_outward(split_iname(matmul, :k, 2), :k_inner),
    prefetched=add_prefetch(tiled, :A, (:ii, :k)),
    precomputed=precompute(extract_subst(matmul, :b, "B[x, y]"; parameters=(:x, :y)), :b, :k),
    expanded=expand_subst(extract_subst(matmul, :b, "B[k, j]")),
    buffered=buffer_array(tiled, :C, :ii; temporary_address_space=:private),
    assumed=assume_collision_free(assume(matmul, "n >= 7"), :C)))
    @test kernel != matmul || name === :expanded
    @test compile(kernel)(; A, B).C == A * B
end

squares = add_dtypes(make_kernel("{ [i] : 1 <= i <= n }",
                                 ["sq(x) := a[x] * a[x]", "<> t = sq(i)",
                                  "out[i] = t - sq(i + 2)"]); a=Int)
expected = a[1:end-2] .^ 2 - a[3:end] .^ 2

@testset "$name keeps a stencil" for (name, kernel) in pairs((
    computed=compute(split_iname(squares, :i, 4; outer_iname=:io), :sq;
                     compute_map=isl"{ [x] -> [io, s] : x = 4io + s }", storage_indices=:s),
    substituted=assignment_to_subst(squares, :t),
    privatized=set_temporary_address_space(privatize_temporaries_with_inames(squares, :i), :t,
                                           :private)))
    @test kernel != squares
    @test compile(kernel)(; a).out == expected
end

@testset "layouts keep starting at 1" begin
    @test compile(rename_argument(squares, :a, :b))(b=a).out == expected
    @test compile(split_array_axis(squares, :a, 1, 4))(a=reshape(a, 4, 3), n=10).out == expected
    transposed = PermutedDimsArray(permutedims(A), (2, 1))
    @test compile(tag_array_axes(matmul, :A, (:c, :c)))(; A=transposed, B).C == A * B
    batches = compile(to_batched(matmul, :count, (:B, :C)))(; A, B=stack((B, 2B))).C
    @test batches == stack((A * B, 2A * B))
    total = add_dtypes(make_kernel("{ [i] : 1 <= i <= n }", "s = sum(i, a[i])"); a=Int)
    columns = reshape(a, 4, 3)
    @test compile(to_batched(total, 3, (:a, :s)))(a=columns).s == sum.(eachcol(columns))
end

@testset "fusion" begin
    part(text; options...) = make_kernel("{ [i] : 1 <= i <= n }", text; options...)
    fused = fuse_kernels([part("b[i] = 2 * a[i]"), part("c[i] = b[i] + s")]; suffixes=("_0", "_1"))
    @test compile(fix_parameters(add_dtypes(fused; a=Int); s=-0.5))(; a).c == 2a .- 0.5
    @test compile(fix_parameters(add_dtypes(fused; a=Int); s=-Inf))(; a).c == fill(-Inf, 12)
    @test_throws "bases" fuse_kernels([part("b[i] = a[i]"), part("c[i] = a[i - 1]"; base=0)])
end

@testset "stencils over steps of time" begin
    data = [GlobalArg(name, Int, (:n,)) for name in (:a, :b, :q)]
    double = make_kernel("{ [i] : 1 <= i <= n }", "q[i] = 2 * a[i]", data)
    differ = make_kernel("{ [i] : 2 <= i < n }", "b[i] = q[i + 1] - q[i - 1]", data)
    steps = repeat_kernel(chain_kernels([double, differ]), 2; swaps=:a => :b)
    fused = fuse_stencils(steps; scratch=:q, time_iname=:t, tiles=[40])
    differences(x) = [0; 2 .* (x[3:end] .- x[1:end-2]); 0]
    start = [0; (2:99) .^ 3; 0]
    @test compile(fused)(; a=copy(start), b=zero(start)).a == differences(differences(start))
end

@testset "a change of the answer is refused" begin
    scan = add_dtypes(make_kernel("{ [i] : 2 <= i <= n }", "a[i] = a[i - 1] * a[i]"); a=Int)
    @test_throws "PolyloomError(:dependence)" compile(map_domain(scan, "{ [i] -> [j] : j = -i }"))
end
