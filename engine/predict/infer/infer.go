// Package infer works out what amdgpu-attributor concludes: which special inputs each
// function can do without, across calls and recursion, and what keeps each of the others.
package infer

import (
	"slices"

	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// Need is why a function keeps an input.
type Need struct {
	// Line is the use or the call in this function that keeps it, or 0 where the function itself does.
	Line int
	// Via names the callee that needs it, if any. Origin is then the line of the use itself.
	Via    string
	Origin int
	// What completes "it is kept because the code ...".
	What string
	// Uncertain says that the attributor may see through the use and drop the input after all.
	Uncertain bool
}

// Needs is the conclusion for one function.
type Needs struct {
	// Inputs is what the function, or a callee, needs and does not itself disclaim.
	Inputs target.Input
	// Contradicted is what the function's own code uses, although an attribute says that it does not.
	Contradicted target.Input

	why     map[target.Input]Need
	written target.Input
	callers []caller
}

type caller struct {
	needs *Needs
	call  kernel.Call
}

// Why gives the reason for a single input of Inputs or Contradicted.
func (n *Needs) Why(input target.Input) Need { return n.why[input] }

// add records the inputs that are new, or newly certain, and reports whether there were any.
func (n *Needs) add(inputs target.Input, need Need) bool {
	changed := false
	for input := range (inputs &^ n.written).Each() {
		if known, ok := n.why[input]; !ok || known.Uncertain && !need.Uncertain {
			n.record(input, need)
			n.Inputs, changed = n.Inputs|input, true
		}
	}
	return changed
}

func (n *Needs) record(input target.Input, need Need) {
	if n.why == nil {
		n.why = map[target.Input]Need{}
	}
	n.why[input] = need
}

// Analysis holds the conclusions for one target. It looks at a function only when asked, and only once.
type Analysis struct {
	target target.Target
	needs  map[*kernel.Function]*Needs
}

// Key is all of a target that an Analysis depends on.
type Key struct {
	release, codeObject         int
	hasApertures, seesApertures bool
}

// KeyOf gives the same Key for targets that can share an Analysis.
func KeyOf(t target.Target) Key {
	return Key{t.Release.Version, t.CodeObject, t.GPU.HasApertureRegisters(), t.AttributorSeesApertures()}
}

// New starts an analysis.
func New(t target.Target) *Analysis {
	return &Analysis{target: t, needs: map[*kernel.Function]*Needs{}}
}

// Inferable is the set of inputs for which the release's attributor has an attribute.
func (a *Analysis) Inferable() target.Input {
	inputs := target.AllInputs
	if !a.target.Release.Has(target.InfersFlatScratchInit) {
		inputs &^= target.FlatScratchInit
	}
	if !a.target.Release.Has(target.ClusterIDs) {
		inputs &^= target.ClusterIDX | target.ClusterIDY | target.ClusterIDZ
	}
	return inputs
}

// Apply gives a copy of a function with the attributes that the attributor leaves on it.
func (a *Analysis) Apply(f *kernel.Function) *kernel.Function {
	inferred := *f
	inferred.Without |= a.Inferable() &^ a.Needs(f).Inputs
	return &inferred
}

// Needs concludes for a function, and on the way for all that it calls.
func (a *Analysis) Needs(root *kernel.Function) *Needs {
	if known := a.needs[root]; known != nil {
		return known
	}
	a.needs[root] = a.ownNeeds(root)
	var changed []*Needs
	for pending := []*kernel.Function{root}; len(pending) > 0; pending = pending[1:] {
		f := pending[0]
		if !isAnalysed(f) {
			continue
		}
		needs := a.needs[f]
		for _, call := range slices.Concat(f.Body.Calls, a.indirectTargets(f.Body)) {
			if call.Callee == nil || a.target.Release.KnowsIntrinsic(call.Name) {
				continue
			}
			callee := a.needs[call.Callee]
			if callee == nil {
				callee = a.ownNeeds(call.Callee)
				a.needs[call.Callee], pending = callee, append(pending, call.Callee)
			}
			callee.callers = append(callee.callers, caller{needs, call})
			if inherit(needs, callee, call) {
				changed = append(changed, needs)
			}
		}
	}
	// Needs only grow, and there are few inputs, so each call is visited a bounded number of times.
	for ; len(changed) > 0; changed = changed[1:] {
		for _, c := range changed[0].callers {
			if inherit(c.needs, changed[0], c.call) {
				changed = append(changed, c.needs)
			}
		}
	}
	return a.needs[root]
}

func inherit(needs, callee *Needs, call kernel.Call) bool {
	changed := false
	for input := range callee.Inputs.Each() {
		need := callee.why[input]
		if need.Via == "" {
			need.Origin = need.Line
		}
		need.Line, need.Via = call.Line, call.Name
		changed = needs.add(input, need) || changed
	}
	return changed
}
