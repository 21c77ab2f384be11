# Boxes of points, and the checks of subscripts that a launch makes once for each box.

"The points of the ranges at which some conditions may hold. With `is_exact`, they hold at all."
mutable struct Region
    "For each index, forms that it is at least, is at most, and differs from."
    const lower::Vector{Vector{Affine}}
    const upper::Vector{Vector{Affine}}
    const excluded::Vector{Vector{Affine}}
    "Tests that are the same at every point."
    const invariants::Path
    is_exact::Bool
end

"The indices of a launch, and the ends of their ranges."
struct Grid
    indices::Vector{Term}
    firsts::Vector{Affine}
    lasts::Vector{Affine}
end

add_form!(forms::Vector{Affine}, form::Affine) = any(other -> same_form(other, form), forms) || push!(forms, form)

is_box_test(condition::Term) =
    condition.data isa Affine && condition.type === Bool && sole_index(condition.data) !== nothing

function Region(grid::Grid, conditions::Path)
    region = Region([Affine[form] for form in grid.firsts], [Affine[form] for form in grid.lasts],
                    [Affine[] for _ in grid.indices], Path(), true)
    foreach(condition -> restrict!(region, grid, condition), conditions)
    return region
end

function restrict!(region::Region, grid::Grid, condition::Term)
    test = condition.op === :not ? condition.operands[1]::Term : condition
    if test.data isa Affine && !any(is_loop_symbol, test.data.symbols)
        return push!(region.invariants, condition)
    end
    is_box_test(test) || return region.is_exact = false
    form = test.data::Affine
    index = sole_index(form)::Term
    axis, factor = findfirst(==(index), grid.indices)::Int, factor_of(form, index)
    threshold = scaled(without(form, index), -factor)
    if condition.op === :not
        region.is_exact = false
        return add_form!(region.excluded[axis], threshold)
    end
    (test.op === :zero || factor > 0) && add_form!(region.lower[axis], threshold)
    (test.op === :zero || factor < 0) && add_form!(region.upper[axis], threshold)
    return nothing
end

argument_name(symbol::Term) = Symbol((symbol.data::Argument).name)
first_name(axis::Int) = Symbol("first", axis)
last_name(axis::Int) = Symbol("last", axis)

"Code for the first or last value of an index in the region, which leaves out excluded ends."
function end_code(bounds::Vector{Affine}, excluded::Vector{Affine}, is_first::Bool)
    codes = Any[code_of(argument_name, form) for form in bounds]
    code = foldl((a, b) -> Expr(:call, is_first ? max : min, a, b), codes)
    step = is_first ? 1 : -1
    for form in excluded
        code = Expr(:call, step_over, code, code_of(argument_name, form), step)
    end
    return code
end

step_over(value::Int, excluded::Int, step::Int) = value == excluded ? value + step : value

all_code(tests::Vector{Any}) = foldl((a, b) -> Expr(:call, &, a, b), tests; init=true)

function invariant_code(condition::Term)
    condition.op === :not && return Expr(:call, !, invariant_code(condition.operands[1]))
    return Expr(:call, condition.op === :zero ? (==) : (>=), code_of(argument_name, condition.data), 0)
end

"The requirements of one region. Their code may use the names that `ends` defines."
struct BoundsCheck
    ends::Vector{Pair{Symbol,Any}}
    is_inhabited::Any
    is_exact::Bool
    requirements::Vector{Requirement}
end

function BoundsCheck(grid::Grid, conditions::Path)
    region, ends = Region(grid, conditions), Pair{Symbol,Any}[]
    tests = Any[invariant_code(condition) for condition in region.invariants]
    for axis in eachindex(grid.indices)
        push!(ends, first_name(axis) => end_code(region.lower[axis], region.excluded[axis], true))
        push!(ends, last_name(axis) => end_code(region.upper[axis], region.excluded[axis], false))
        push!(tests, Expr(:call, <=, first_name(axis), last_name(axis)))
    end
    return BoundsCheck(ends, all_code(tests), region.is_exact, Requirement[])
end

"Adds the checks for the requirements among `steps`, where `assumed` holds too."
function add_checks!(checks::Dict{Path,BoundsCheck}, grid::Grid, steps::Vector{Any}, assumed::Path)
    for step in steps
        step isa Loop && add_checks!(checks, grid, step.steps, assumed)
        step isa Requirement || continue
        margin = step.margin
        all(is_unsigned_symbol, margin.symbols) && all(>(0), margin.factors) && margin.constant >= 0 && continue
        parts = vcat(assumed, conjuncts(step.path))
        # Regions that differ only in what data decide are one.
        conditions = filter(is_tame_test, parts)
        length(conditions) < length(parts) && push!(conditions, DECIDED_BY_DATA)
        kept = get!(() -> BoundsCheck(grid, conditions), checks, conditions).requirements
        at = findfirst(other -> parallel(other.margin, margin), kept)
        at === nothing ? push!(kept, step) : margin.constant < kept[at].margin.constant && (kept[at] = step)
    end
    return checks
end

const DECIDED_BY_DATA = Term(Bool, :scalar, Any[], nothing, Path(), 0, nothing)

"Code for a form at the corner of its region where `margin` is least."
function corner_code(grid::Grid, margin::Affine, form::Affine)
    return code_of(form) do symbol
        axis = findfirst(==(symbol), grid.indices)
        axis === nothing && return argument_name(symbol)
        factor_of(margin, symbol) < 0 ? last_name(axis) : first_name(axis)
    end
end

is_met_code(grid::Grid, requirement::Requirement) =
    Expr(:call, >=, corner_code(grid, requirement.margin, requirement.margin), 0)

"A statement that gives up the launch unless the requirements are met."
function check_code(grid::Grid, check::BoundsCheck)
    are_met = all_code(Any[is_met_code(grid, each) for each in check.requirements])
    ends = Any[:($name = $code) for (name, code) in check.ends]
    return Expr(:let, Expr(:block, ends...), :($(check.is_inhabited) && !$are_met && return false))
end

"Whether the samples pass the check. Throws if they certainly lead outside of an array."
function passes(grid::Grid, check::BoundsCheck, samples::Dict{Symbol,Any})
    for (name, code) in check.ends
        samples[name] = value_of_code(code, samples)
    end
    value_of_code(check.is_inhabited, samples)::Bool || return true
    for requirement in check.requirements
        value_of_code(is_met_code(grid, requirement), samples)::Bool && continue
        forms = Affine[form_of(index) for index in requirement.subscripts]
        (check.is_exact && all(form -> is_tame(form) && last_counter(form) === nothing, forms)) || return false
        indices = Any[value_of_code(corner_code(grid, requirement.margin, form), samples) for form in forms]
        throw(BadLaunch(BoundsError(requirement.field.sample, Tuple(indices))))
    end
    return true
end
