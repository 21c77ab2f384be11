export with_progress

mutable struct Listener
    const callback::Any
    const task::Task
    failure::Any
end

# No exception may cross the library's frames, so one cancels the work and is thrown afterwards.
function report_phase(user::Ptr{Cvoid}, phase::Cstring)::Cint
    listener = unsafe_pointer_to_objref(user)::Listener
    listener.task === current_task() || return 0
    try
        reenable_sigint(() -> listener.callback(unsafe_string(phase)))
        return 0
    catch failure
        listener.failure = failure
        return 1
    end
end

# A callback that yields leaves the library's work open on its thread, which only one task may do.
const LISTENING = Base.Semaphore(1)

"""
    with_progress(work, callback)

Runs `work()`, while the library tells `callback(phase::String)` what it is doing, often. If the
callback throws, the work is cancelled and that exception goes on. So does Ctrl-C, which otherwise
waits for the library to return. One task at a time listens, and the callback must not use Polyloom.
"""
function with_progress(work, callback)
    task = current_task()
    get(task_local_storage(), :polyloom_listens, false) &&
        throw(ArgumentError("with_progress cannot be nested"))
    listener, was_sticky = Listener(callback, task, nothing), task.sticky
    Base.acquire(LISTENING)
    task.sticky = true # The library keeps one callback for each thread.
    try
        plm_set_progress(@cfunction(report_phase, Cint, (Ptr{Cvoid}, Cstring)),
                         pointer_from_objref(listener))
        return GC.@preserve listener task_local_storage(work, :polyloom_listens, true)
    catch
        isnothing(listener.failure) ? rethrow() : throw(listener.failure)
    finally
        plm_set_progress(C_NULL, C_NULL)
        task.sticky = was_sticky
        Base.release(LISTENING)
    end
end
