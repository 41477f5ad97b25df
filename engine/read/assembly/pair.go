package assembly

import (
	"cmp"
	"slices"

	"kernmap/engine/read/stated"
)

// unit is the part of the text that is assembled for one target.
type unit struct {
	targetID   string
	codeObject int
	parts      []*partialKernel
}

// partialKernel is a kernel with its descriptor only, or its metadata only.
type partialKernel struct {
	stated.Kernel
	// pending has the expressions that may name symbols of later lines.
	pending map[stated.Directive]string
	// awaitsDocument marks metadata whose target and version may yet follow.
	awaitsDocument bool
}

// kernels pairs the parts by symbol. Where a symbol recurs, as in joined files, they pair in order.
func (u *unit) kernels(s symbols) []*stated.Kernel {
	type role struct {
		symbol       string
		isDescriptor bool
	}
	var kernels []*stated.Kernel
	bySymbol := map[string][]*stated.Kernel{}
	taken, previous := map[role]int{}, map[role]*partialKernel{}
	for _, part := range u.parts {
		part.resolvePending(s)
		key := role{part.Symbol, part.Descriptor != nil}
		if earlier := previous[key]; earlier != nil && cmp.Or(earlier.Condition, part.Condition) != "" {
			earlier.keepCommon(part)
			continue
		}
		if taken[key] == len(bySymbol[part.Symbol]) {
			k := &stated.Kernel{Symbol: part.Symbol, Span: part.Span, TargetID: u.targetID, CodeObject: u.codeObject}
			kernels, bySymbol[part.Symbol] = append(kernels, k), append(bySymbol[part.Symbol], k)
		}
		k := bySymbol[part.Symbol][taken[key]]
		k.Descriptor, k.Metadata = cmp.Or(k.Descriptor, part.Descriptor), cmp.Or(k.Metadata, part.Metadata)
		k.Condition = cmp.Or(k.Condition, part.Condition)
		taken[key]++
		previous[key] = part
	}
	return kernels
}

// keepCommon merges two versions between which an undecided condition chooses. What differs depends on that.
func (part *partialKernel) keepCommon(other *partialKernel) {
	cause := cmp.Or(part.Condition, other.Condition)
	common := func(mine *stated.Value, theirs stated.Value) {
		if !mine.Same(theirs) {
			*mine = stated.Value{DependsOn: cause, Line: mine.Line}
		}
	}
	if part.Descriptor != nil {
		for i := range part.Descriptor {
			common(&part.Descriptor[i], other.Descriptor[i])
		}
		return
	}
	mine, theirs := part.Metadata, other.Metadata
	theirKeys := theirs.Keys()
	for i, key := range mine.Keys() {
		if number, ok := key.Field.(*stated.Value); ok {
			common(number, *theirKeys[i].Field.(*stated.Value))
		}
	}
	if !slices.Equal(mine.RequiredGroupSize, theirs.RequiredGroupSize) {
		mine.RequiredGroupSize = nil
	}
	if mine.TargetID != theirs.TargetID {
		mine.TargetID = ""
	}
	if slices.EqualFunc(mine.Arguments, theirs.Arguments, sameArgument) {
		return
	}
	n := 0
	for n < min(len(mine.Arguments), len(theirs.Arguments)) && sameArgument(mine.Arguments[n], theirs.Arguments[n]) {
		n++
	}
	mine.Arguments = append(mine.Arguments[:n], stated.Argument{Offset: stated.Value{DependsOn: cause}, Span: part.Span})
}

func sameArgument(a, b stated.Argument) bool {
	a.Span, a.Offset.Line, a.Size.Line, a.PointeeAlign.Line = b.Span, b.Offset.Line, b.Size.Line, b.PointeeAlign.Line
	return a == b
}
