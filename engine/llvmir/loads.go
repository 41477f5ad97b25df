package llvmir

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/kernel"
)

func baseOf(intrinsic string) (kernel.Base, bool) {
	switch intrinsic {
	case kernel.ImplicitArgsIntrinsic:
		return kernel.ImplicitArgs, true
	case kernel.DispatchIntrinsic:
		return kernel.DispatchPacket, true
	}
	return 0, false
}

// pointerTracker follows the base pointers of one body to their loads.
type pointerTracker struct {
	*reader
	index *bodyIndex
	body  *kernel.Body
	// visits counts the routes to each name, so that loops and lattices of phis stay cheap.
	visits map[string]int
	loads  []placedLoad
}

type placedLoad struct {
	kernel.Load
	at int
}

// pointer is a name, with a Load that describes the route to it.
type pointer struct {
	name  string
	route kernel.Load
}

const (
	maxRoutes  = 4
	maxChoices = 16
)

func (t *pointerTracker) followBase(base kernel.Base, call int) {
	if t.visits == nil {
		t.visits = map[string]int{}
	}
	pending := []pointer{{t.instructionAt(t.index, call).result, kernel.Load{Base: base}}}
	for i := 0; i < len(pending) && pending[i].name != ""; i++ {
		p := pending[i]
		if t.visits[p.name]++; t.visits[p.name] > maxRoutes+1 {
			continue
		} else if t.visits[p.name] > maxRoutes {
			p.route.Variable, p.route.Choices = true, nil
		}
		uses := t.usesOf(t.index, p.name)
		for n, at := range uses {
			p.route.SoleUser, p.route.LastUser = len(uses) == 1, n == len(uses)-1
			var derived pointer
			if catch(func() { derived = t.followUse(p.route, at) }) != nil {
				t.escape(&t.body.Escape, base, at)
			} else if derived.name != "" {
				pending = append(pending, derived)
			}
		}
	}
}

// followUse records a load or an escape, or gives the pointer that the use makes.
func (t *pointerTracker) followUse(route kernel.Load, at int) pointer {
	in := t.instructionAt(t.index, at)
	switch in.opcode {
	case "load":
		t.recordLoad(route, in, at)
		return pointer{}
	case "getelementptr":
		t.applyGEP(&route, at)
	case "bitcast":
	case "addrspacecast", "select", "phi":
		route.Rerouted = true
	default:
		t.escape(t.escapeKind(in, at), route.Base, at)
		return pointer{}
	}
	route.Steps++
	return pointer{in.result, route}
}

// escapeKind tells a use that LLVM may follow further from one that it cannot.
func (t *pointerTracker) escapeKind(in instruction, at int) *int {
	switch in.opcode {
	case "call":
		if callee := t.calleeBefore(at); callee != nil && (kernel.IsIntrinsic(callee.name) || callee.function != nil && callee.function.defined) {
			return &t.body.Handover
		}
	case "store":
		if t.tok.text != "volatile" && len(t.index.allocas) > 0 {
			return &t.body.Handover
		}
	}
	return &t.body.Escape
}

func (t *pointerTracker) escape(line *int, base kernel.Base, at int) {
	if base == kernel.ImplicitArgs && *line == 0 {
		*line = t.line(at)
	}
}

// expectOperand reads a typed operand, which must be the use that is being followed.
func (t *pointerTracker) expectOperand(at int) {
	t.expect(",")
	t.parseType()
	if t.tok.start != at {
		t.unexpected("the pointer", "")
	}
	t.next()
}

func (t *pointerTracker) recordLoad(load kernel.Load, in instruction, at int) {
	atomic := t.accept("atomic")
	load.Simple = !t.accept("volatile") && !atomic
	load.Line, load.Type = t.line(in.start), t.parseType()
	t.expectOperand(at)
	if _, err := t.sizer.Measure(load.Type); err != nil {
		t.unexpected("a sized type", "")
	}
	for end := t.instructionEnd(t.index, in); t.tok.start < end; {
		if t.next().text != "!range" {
			continue
		}
		if bounds, _ := t.tuple(t.tok.start); len(bounds) >= 2 {
			values := numbers(bounds)
			load.Range = &kernel.Range{Low: int64(values[0]), High: int64(values[len(values)-1])}
		}
		break
	}
	if in.result != "" {
		load.Uses = len(t.usesOf(t.index, in.result))
	}
	load.Dead = !t.isLive(t.index, in.start)
	t.loads = append(t.loads, placedLoad{load, at})
}

func (t *pointerTracker) applyGEP(route *kernel.Load, at int) {
	for !t.startsType() && t.tok.kind == word {
		t.next()
		t.skipParentheses()
	}
	var element types.Type = types.NewArray(0, t.parseType())
	if _, err := t.sizer.Measure(element); err != nil {
		t.unexpected("a sized type", "")
	}
	t.expectOperand(at)
	deltas := []int{0}
	for t.accept(",") && t.tok.kind != metadata {
		t.parseType()
		index := t.next()
		indices := t.possibleValues(index, 0)
		t.seek(index.end())
		var steps []int
		element, steps = t.step(element, indices)
		deltas = sums(deltas, steps)
	}
	if len(deltas) != 1 || deltas[0] != 0 {
		route.Moves++
	}
	offsets := route.Choices
	if !route.Variable {
		offsets = []int{route.Offset}
	}
	offsets = sums(offsets, deltas)
	route.Offset, route.Variable, route.Choices = 0, len(offsets) != 1, offsets
	if !route.Variable {
		route.Offset, route.Choices = offsets[0], nil
	}
}

// step indexes into a type, and gives the byte distances that the indices stand for.
func (t *pointerTracker) step(outer types.Type, indices []int) (inner types.Type, distances []int) {
	switch outer := outer.(type) {
	case *types.StructType:
		if len(indices) != 1 || indices[0] < 0 || indices[0] >= len(outer.Fields) {
			t.unexpected("a field number", "")
		}
		return outer.Fields[indices[0]], []int{t.sizer.Known(outer).Offsets[indices[0]]}
	case *types.ArrayType:
		inner = outer.ElemType
	case *types.VectorType:
		inner = outer.ElemType
	default:
		t.unexpected("no further index", "")
	}
	for _, index := range indices {
		distances = append(distances, index*t.sizer.Known(inner).Bytes)
	}
	return inner, distances
}

// possibleValues gives a constant, or the constants among which selects choose. nil is any value.
func (t *pointerTracker) possibleValues(value token, depth int) []int {
	if n, err := strconv.ParseInt(value.text, 10, 31); err == nil {
		return []int{int(n)}
	}
	if value.kind != local || depth > 3 {
		return nil
	}
	at, ok := t.index.choices[key(value.text[1:])]
	if !ok {
		return nil
	}
	operand := func() token {
		for !t.startsType() && t.tok.kind == word {
			t.next()
		}
		t.parseType()
		defer t.accept(",")
		return t.next()
	}
	opcode, first := t.instructionAt(t.index, at).opcode, operand()
	if opcode != "select" {
		return t.possibleValues(first, depth+1)
	}
	whenTrue, whenFalse := operand(), operand()
	a, b := t.possibleValues(whenTrue, depth+1), t.possibleValues(whenFalse, depth+1)
	if a == nil || b == nil {
		return nil
	}
	return append(a, b...)
}

// sums adds every pair. nil, for any value, absorbs.
func sums(as, bs []int) []int {
	var all []int
	for _, a := range as {
		for _, b := range bs {
			all = append(all, a+b)
		}
	}
	slices.Sort(all)
	if all = slices.Compact(all); len(all) > maxChoices {
		return nil
	}
	return all
}

func (t *pointerTracker) finish() {
	slices.SortStableFunc(t.loads, func(a, b placedLoad) int { return cmp.Compare(a.at, b.at) })
	for _, load := range t.loads {
		t.body.Loads = append(t.body.Loads, load.Load)
	}
}
