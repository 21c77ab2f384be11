using Polyloom, Test

A = Int32.(reshape(1:21, 7, 3))

@testset "arrays on a device" begin
    array = DeviceArray(Device(:opencl), A)
    twin = copy(array)
    array[2, 3] = -1
    @test array[2, 3] == Array(array)[2, 3] == -1
    @test twin == A
    @test_throws BoundsError array[8, 1]
end
