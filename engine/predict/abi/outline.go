package abi

import (
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// Outline is the part of a prediction that depends on the target. It costs far less than a Layout, which has reasons.
type Outline struct {
	Segment    layout.Segment
	Descriptor layout.Descriptor
	// Preloaded counts the explicit arguments that are in SGPRs, and Hidden the hidden ones that follow them.
	Arguments, Preloaded, Hidden int
	// WorkgroupIDsInTTMPs says that they do not follow the user SGPRs.
	WorkgroupIDsInTTMPs bool
}

// Sketch gives the Outline of what Predict would say.
func Sketch(module *kernel.Module, function *kernel.Function, t target.Target) (Outline, error) {
	p, err := newPredictor(module, function, t)
	if err != nil {
		return Outline{}, err
	}
	plan := p.plan(assumptions{})
	outline := Outline{Segment: p.segment, Descriptor: plan.descriptor, WorkgroupIDsInTTMPs: t.GPU.Has(target.ArchitectedSGPRs)}
	for i := range plan.params {
		isExplicit := p.isExplicit(i)
		if isExplicit {
			outline.Arguments++
		}
		switch {
		case !plan.params[i].Whole:
		case isExplicit:
			outline.Preloaded++
		default:
			outline.Hidden++
		}
	}
	return outline, nil
}
