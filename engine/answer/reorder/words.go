package reorder

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
)

// Verdict says in a sentence what the order gains and costs.
func (r *Result) Verdict() string {
	if !r.Changes() && r.Proven.Whole() {
		return "No order is better than the present one."
	} else if !r.Changes() {
		return "No better order was found."
	}
	var effects []string
	if saved := r.Before.ExplicitBytes - r.After.ExplicitBytes; saved > 0 {
		effects = append(effects, "saves "+diag.Count(saved, "explicit byte"))
	} else if saved < 0 {
		effects = append(effects, "adds "+diag.Count(-saved, "explicit byte"))
	}
	if gained := r.After.Preloaded - r.Before.Preloaded; gained > 0 {
		effects = append(effects, "preloads "+diag.Count(gained, "more argument"))
	} else if gained < 0 {
		effects = append(effects, "preloads "+diag.Count(-gained, "fewer argument"))
	}
	if slices.ContainsFunc(r.Arguments, func(a Argument) bool { return a.Must }) && r.After.Preloaded <= r.Before.Preloaded {
		effects = append(effects, "preloads the marked ones")
	}
	action := "Moving " + diag.Count(r.Moves, "argument")
	switch {
	case r.Dropped > 0 && r.Moves > 0:
		action += " and leaving out the entries of padding"
	case r.Dropped > 0:
		action = "Leaving out the entries of padding"
	case r.Moves == 0:
		action = "Asking for preloading, in the present order,"
	}
	return action + " " + strings.Join(effects, " and ") + "."
}

// Assurance says how far the order is known to be the best.
func (r *Result) Assurance() string {
	switch {
	case !r.Proven.Bytes:
		return "Not proven best: an order with fewer bytes may exist."
	case !r.Proven.Preloaded:
		return "Not proven best: no order has fewer bytes, but one may preload more arguments."
	}
	return "Proven best: no order has fewer bytes, or as few and more arguments preloaded."
}

// Hint words a gain that is worth interrupting for, or gives "". Bytes that
// the hidden block's alignment takes back are no such gain.
func (r *Result) Hint() string {
	bytes, preloaded := r.Before.SegmentSize-r.After.SegmentSize, r.After.Preloaded-r.Before.Preloaded
	var saved, gains []string
	if bytes > 0 {
		saved = append(saved, diag.Count(bytes, "byte"))
	}
	if sgprs := r.Before.UserSGPRs - r.After.UserSGPRs; sgprs > 0 && preloaded == 0 {
		saved = append(saved, diag.Count(sgprs, "SGPR"))
	}
	if saved != nil {
		gains = append(gains, "save "+strings.Join(saved, " and "))
	}
	if preloaded > 0 {
		gains = append(gains, "preload "+diag.Count(preloaded, "more argument"))
	}
	if gains == nil || preloaded < 0 {
		return ""
	}
	return "Reorder to " + strings.Join(gains, " and ")
}

// Measure is one part of a Score, in both orders.
type Measure struct {
	Name          string
	Before, After int
}

// Measures lists the parts of the Score that are known for both orders.
func (r *Result) Measures() []Measure {
	was, is := r.Before, r.After
	measures := []Measure{{"explicit bytes", was.ExplicitBytes, is.ExplicitBytes}}
	if is.SegmentSize > 0 {
		measures = append(measures, Measure{"segment bytes", was.SegmentSize, is.SegmentSize})
	}
	if was.Preloaded+is.Preloaded > 0 {
		measures = append(measures, Measure{"arguments preloaded", was.Preloaded, is.Preloaded})
	}
	if was.Preloaded+is.Preloaded > 0 && is.UserSGPRs > 0 {
		measures = append(measures, Measure{"user SGPRs", was.UserSGPRs, is.UserSGPRs})
	}
	return measures
}

// Remark says what was done to the argument, and what was asked of it.
func (a Argument) Remark() string {
	var remarks []string
	if a.Moved {
		remarks = append(remarks, "moved")
	}
	if a.Pinned {
		remarks = append(remarks, "pinned")
	}
	if a.Must {
		remarks = append(remarks, "must preload")
	}
	return strings.Join(remarks, ", ")
}
