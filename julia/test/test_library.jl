using Polyloom, Test
using Polyloom.LibPolyloom

@testset "the library is the one that the layer was generated for" begin
    @test Polyloom.library_version() == Base.get_pkgversion_from_path(Polyloom.PACKAGE_ROOT)
    library = Libc.Libdl.dlopen(LibPolyloom.library)
    functions = filter(name -> getglobal(LibPolyloom, name) isa Function, names(LibPolyloom))
    @test length(functions) > 100
    @test isempty(filter(f -> isnothing(Libc.Libdl.dlsym(library, f; throw_error=false)), functions))
end

@testset "$T has the library's size" for T in Polyloom.ELEMENT_TYPES
    @test plm_dtype_size(Polyloom.dtype_code(T)) == sizeof(T)
end

@testset "settings" begin
    set_setting("POLYLOOM_NO_CACHE", true)
    @test setting_is_on("POLYLOOM_NO_CACHE")
    set_setting("POLYLOOM_NO_CACHE", nothing)
    @test !setting_is_on("POLYLOOM_NO_CACHE")
    @test_throws PolyloomError set_setting("POLYLOOM_NOTHING", 1)
    @test cache_folder() == ENV["POLYLOOM_CACHE_DIR"]
end
