package llvmir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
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

// pointerTracker follows the base pointers of one body to their loads, as the attributor's
// pointer analysis does: through casts, selects, stack slots and into callees.
type pointerTracker struct {
	*reader
	body    *kernel.Body
	pending []pointer
	// visits counts the routes to each name, so that loops and lattices of phis stay cheap.
	visits map[placedName]int
	loads  []placedLoad
}

type placedName struct {
	in   *bodyIndex
	name string
}

type placedLoad struct {
	kernel.Load
	at int
}

// pointer is a name, with a Load that describes the route to it.
type pointer struct {
	placedName
	route kernel.Load
}

const (
	maxRoutes  = 8
	maxChoices = 16
	// maxCalleeUses bounds the work in callees, which every caller repeats.
	maxCalleeUses = 256
)

func (t *pointerTracker) followBase(b *bodyIndex, base kernel.Base, call int) {
	t.derive(pointer{placedName{in: b}, kernel.Load{Base: base}}, t.instructionAt(b, call).result)
	for calleeUses := 0; len(t.pending) > 0; t.pending = t.pending[1:] {
		p := t.pending[0]
		uses := t.usesOf(p.in, p.name)
		if p.route.InCallee {
			calleeUses += 1 + len(uses)
			if calleeUses > maxCalleeUses {
				t.escape(&t.body.Handover, p, call)
				continue
			}
		}
		for n, at := range uses {
			p.route.SoleUser, p.route.LastUser = len(uses) == 1, n == len(uses)-1
			if diag.Catch(func() { t.followUse(p, at) }) != nil {
				t.escape(&t.body.Escape, p, at)
			}
		}
	}
}

// derive queues a name that holds the pointer.
func (t *pointerTracker) derive(p pointer, name string) {
	p.name = name
	t.visits[p.placedName]++
	if name == "" || t.visits[p.placedName] > maxRoutes+1 {
		return
	}
	if t.visits[p.placedName] > maxRoutes {
		p.route.Variable, p.route.Choices = true, nil
	}
	t.pending = append(t.pending, p)
}

func (t *pointerTracker) escape(line *int, p pointer, at int) {
	if p.route.Base == kernel.ImplicitArgs && *line == 0 {
		*line = t.line(at)
	}
}

func (t *pointerTracker) followUse(p pointer, at int) {
	in := t.instructionAt(p.in, at)
	if in.opcode == "load" {
		t.recordLoad(p, in, at)
		return
	}
	p.route.Steps++
	p.route.Rerouted = p.route.Rerouted || in.opcode != "getelementptr" && in.opcode != "bitcast"
	switch in.opcode {
	case "getelementptr":
		t.applyGEP(&p, at)
		t.derive(p, in.result)
	case "bitcast", "addrspacecast", "select", "phi":
		t.derive(p, in.result)
	case "store":
		t.followStore(p, at)
	case "call":
		t.followCall(p, at)
	case "ret":
		t.escape(&t.body.Handover, p, at)
	default:
		t.escape(&t.body.Escape, p, at)
	}
}

func (t *pointerTracker) followStore(p pointer, at int) {
	t.operand()
	space, _ := irtype.AddrSpace(t.parseType())
	switch address := t.next(); {
	case address.start == at:
		t.escape(&t.body.Escape, p, at)
	case address.text == "poison", address.text == "undef", address.text == "null" && space == irtype.Generic:
		// The store is undefined behaviour, so nothing can get the pointer from it.
	case address.kind == global && t.variable(t.symbol(address.text)).isInternal:
		t.escape(&t.body.Handover, p, at)
	default:
		slot := t.stackSlot(p.in, address)
		for _, name := range slot.loaded {
			t.derive(p, name)
		}
		if !slot.isPlain && len(p.in.allocas) > 0 {
			t.escape(&t.body.Handover, p, at)
		} else if !slot.isPlain {
			t.escape(&t.body.Escape, p, at)
		}
	}
}

func (t *pointerTracker) followCall(p pointer, at int) {
	site := t.readCall()
	callee, arguments := site.callee, site.arguments
	index := slices.IndexFunc(arguments, func(a item) bool { return a.start == at })
	switch {
	case callee == nil || index < 0:
		t.escape(&t.body.Escape, p, at)
	case strings.HasPrefix(callee.name, "llvm.mem") && index == 1 && len(arguments) > 2:
		size, err := strconv.ParseUint(arguments[2].text, 10, 31)
		if err != nil {
			size, p.route.Variable, p.route.Choices = 1, true, nil
		}
		p.route.Line, p.route.Type, p.route.Uses = t.line(at), types.NewArray(size, types.I8), 1
		t.loads = append(t.loads, placedLoad{p.route, at})
	case callee.name == "llvm.assume":
	case callee.function != nil && callee.function.defined && index < len(callee.function.paramNames):
		p.in, p.route.InCallee = &callee.function.body, p.route.InCallee || !callee.function.isInlined()
		t.derive(p, callee.function.paramNames[index])
	default:
		t.escape(&t.body.Escape, p, at)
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

func (t *pointerTracker) sizedType() types.Type {
	parsed := t.parseType()
	if _, err := t.sizer.Measure(parsed); err != nil {
		t.unexpected("a sized type", "")
	}
	return parsed
}

func (t *pointerTracker) recordLoad(p pointer, in instruction, at int) {
	load := p.route
	atomic := t.accept("atomic")
	load.Simple = !t.accept("volatile") && !atomic
	load.Line, load.Type = t.line(in.start), t.sizedType()
	t.expectOperand(at)
	for end := t.instructionEnd(p.in, in); t.tok.start < end; {
		if t.next().text != "!range" {
			continue
		}
		if bounds, _ := t.tuple(t.tok.start, maxChoices); len(bounds) >= 2 {
			values := numbers(bounds)
			load.Range = &kernel.Range{Low: int64(values[0]), High: int64(values[len(values)-1])}
		}
		break
	}
	if in.result != "" {
		load.Uses = len(t.usesOf(p.in, in.result))
	}
	load.Dead = t.reachOf(p.in, in.start) == unreachable || t.valueFate(p.in, in.start) != kernel.Stays
	t.loads = append(t.loads, placedLoad{load, at})
}

func (t *pointerTracker) finish() {
	slices.SortStableFunc(t.loads, func(a, b placedLoad) int { return cmp.Compare(a.at, b.at) })
	for _, load := range t.loads {
		t.body.Loads = append(t.body.Loads, load.Load)
	}
}
