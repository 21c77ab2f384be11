using Polyloom, Test

@testset "statements and arguments" begin
    kernel = make_kernel("{ [i] : 1 <= i <= 4 }", """
        b[i] = 2*a[i]  {id=first}
        c[i] = b[i] + s  {id=second}
        """)
    @test add_barrier(kernel, "id:first", "id:second") != kernel
    kernel = remove_instructions(tag_instructions(kernel, :late; within="writes:c"), "tag:late")
    parts = describe_kernel(set_argument_order(remove_unused_arguments(kernel), :b))
    @test [variable.name for variable in parts.variables] == ["b", "a"]
    @test only(parts.statements).id == "first"
end
