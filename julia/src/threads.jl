export set_thread_count, thread_count

"""
    set_thread_count(count)

Sets how many threads run a loop tagged `g.N`, for the whole process. 0 is OpenMP's default.
"""
set_thread_count(count::Integer) = check(plm_set_thread_count(count))

"How many threads run a loop tagged `g.N` that is large enough."
thread_count() = Int(plm_thread_count())
