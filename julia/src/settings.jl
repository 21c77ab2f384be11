export set_setting, setting_is_on, cache_folder, cache_stats, clear_cache

"""
    set_setting(name, value)

Overrides an environment variable such as `"POLYLOOM_CC"` for this process. `nothing` goes back to
the environment.
"""
set_setting(name::Name, value) = check(plm_set_setting(name, text(value)))

"Whether a switch such as `\"POLYLOOM_STRICT\"` is on, by an override or in the environment."
setting_is_on(name::Name) = result(Cint, plm_setting_is_on, name) != 0

"The folder of compiled kernels, which is empty if the settings give none."
cache_folder() = text_result(plm_cache_folder)::String

const CACHE_FIGURES = sort!(collect(enumerators("PLM_CACHE_")); by=last)

"The cache's entries and sizes, and this process's hits and builds, as a named tuple."
cache_stats() =
    (; (name => result(Int64, plm_cache_statistic, code) for (name, code) in CACHE_FIGURES)...)

"Empties the cache in memory and on disk. Programs that exist keep working."
clear_cache() = check(plm_cache_clear())
