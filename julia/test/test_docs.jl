using Polyloom, Test

root = Polyloom.PACKAGE_ROOT
pages = [joinpath(root, "README.md"); readdir(joinpath(root, "docs"); join=true)]

samples(page) = [found[1] for found in eachmatch(r"^```julia\n(.*?)^```"ms, read(page, String))]

@testset "the samples of $(basename(page)) run" for page in filter(isfile, pages)
    sandbox = Module()
    for sample in samples(page)
        @test (redirect_stdout(() -> include_string(sandbox, sample, page), devnull); true)
    end
end

@testset "every exported name has a docstring" begin
    @test isempty(Docs.undocumented_names(Polyloom))
end
