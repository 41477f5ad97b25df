package diff

import (
	"fmt"

	"kernmap/engine/layout"
)

// widestScalar bounds a struct's tail padding, where nothing but its size is known.
const widestScalar = 8

// checkBytes holds an argument against whatever the host has at its offset.
func (h *hostCheck) checkBytes(change *Change, argument *layout.Field, namesake *hostPart) {
	first, past := h.valuesIn(argument.Offset, argument.End())
	if first == past {
		if wanted := runsOf(argument, 0); len(wanted) > 0 {
			change.add(Missing, HostChanged, fmt.Sprintf("%s %s at %d, and the host puts nothing there",
				h.kernelWants(spanOf(argument)), describe(argument.Type, argument.Size), argument.Offset))
		}
		return
	}
	if namesake != nil {
		if name, host, kernel, ok := movedMember(namesake.member, argument); ok && namesake.member.Offset == argument.Offset {
			change.Old = namesake.place()
			change.add(Retyped, HostChanged, fmt.Sprintf("the host puts member %s at %s, and the kernel takes it at %s", name, host, kernel))
			return
		}
	}
	// A scalar of the argument's name is the argument, whatever the members beside it would make up for.
	if namesake.isScalar() && namesake.size != argument.Size && argument.Class == "" {
		change.Old = namesake.place()
		change.add(Resized, HostChanged, fmt.Sprintf("%s %s at %d, and the host has %s",
			h.kernelWants(spanOf(argument)), describe(argument.Type, argument.Size), argument.Offset, describe(namesake.typeName, namesake.size)))
		return
	}
	result := agree
	sweep(h.values[first:past], runsOf(argument, argument.Offset), argument.Offset, argument.End(), func(host, wanted *run, offset int) bool {
		if wanted == nil {
			return true
		}
		at, _ := h.valuesIn(offset, offset+1)
		if host != nil && h.leavesUnset(at, wanted) {
			host = nil
		}
		result = max(result, h.fills(host, wanted, argument, offset, h.owners[past-1]))
		if result != differ {
			return true
		}
		h.reportBytes(change, host, wanted, offset, h.part(max(first, min(at, past-1))))
		return false
	})
	if result == unsure {
		h.typeless++
	}
}

// leavesUnset reports whether the host's value at an index is mere filler where the kernel wants something.
// A plain member may well be a convolution's "pad".
func (h *hostCheck) leavesUnset(i int, wanted *run) bool {
	value, member := h.values[i], h.owners[i]
	if !h.isPadding(i) {
		return false
	}
	if wanted.class != "" && !value.inStep(*wanted) {
		return true
	}
	isFiller := isPaddingName(member.Name) && isCompound(member)
	unset := isFiller && h.code.used.touch(span{max(value.offset, wanted.offset), min(value.end, wanted.end)})
	h.restsOnCode = h.restsOnCode || unset
	return unset
}

// fills says whether a host value, nil for none, is what the kernel wants at an offset.
// last is the last of the host's members that touch the argument.
func (h *hostCheck) fills(host, wanted *run, argument *layout.Field, offset int, last *layout.Field) agreement {
	if wanted.class == "" {
		return fillsUnknown(host, argument, offset, last)
	}
	switch {
	case host == nil && len(argument.Members) > 0 && wanted.isByteArray():
		return unsure // IR writes some of a struct's padding out as an array of i8
	case host == nil:
		return differ
	case host.class == "":
		return unsure
	case host.isByteArray() && (host.offset >= argument.Offset || host.end > argument.End()):
		return agree // storage for a type that C lacks, or that the host treats as opaque
	case host.isInteger() && host.element == widestScalar && wanted.isWideInteger():
		return agree // an i128 in two halves
	case !host.inStep(*wanted):
		return differ
	case host.class == wanted.class:
		return agree
	}
	if holdsInteger(*host) && holdsInteger(*wanted) {
		return agree
	}
	return differ
}

// holdsInteger includes what hosts keep in integers: device addresses, flags and small floats.
func holdsInteger(r run) bool {
	switch r.class {
	case layout.Pointer, layout.Bool:
		return true
	}
	return r.isInteger() || r.element <= 2
}

// fillsUnknown can only check the edges of an argument whose type is not known.
func fillsUnknown(host *run, argument *layout.Field, offset int, last *layout.Field) agreement {
	if host == nil {
		mayBePadding := argument.Size > widestScalar || len(last.Members) > 0 || len(argument.Members) > 0
		unfilledTail := argument.End() - last.End()
		endsEarly := unfilledTail >= widestScalar || unfilledTail > 0 && !mayBePadding
		if offset == argument.Offset || endsEarly {
			return differ
		}
		return unsure
	}
	for _, edge := range []int{argument.Offset, argument.End()} {
		if host.class != "" && host.isCutAt(edge) {
			return differ
		}
	}
	return unsure
}

func (h *hostCheck) reportBytes(change *Change, host, wanted *run, offset int, near *hostPart) {
	change.Old = near.place()
	reads := describe(wanted.typeName, wanted.end-wanted.offset)
	if wanted.name != "" {
		reads = "member " + wanted.name + " (" + reads + ")"
	}
	reads = fmt.Sprintf("%s %s at %d", h.kernelWants(span{wanted.offset, wanted.end}), reads, wanted.offset)
	has := fmt.Sprintf("the host has %s (%s) at %d", near.label, describe(near.typeName, near.size), near.offset)
	switch {
	case host == nil && offset == wanted.offset:
		change.add(Missing, HostChanged, reads+", and the host has only padding there")
	case host != nil && host.inStep(*wanted):
		change.add(Retyped, HostChanged, reads+", and "+has)
	default:
		change.add(Resized, HostChanged, reads+", and "+has)
	}
}
