package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
)

// weight orders the effects by how much they matter to a reader.
type weight int

const (
	onOtherRegisters weight = iota
	onKernargPointer
	onPreloading
	onBytes
)

// effect is the gravest way in which another value of an option changes the answer. The zero effect is none.
// Of effects in a row that share their verb, a sentence gives only the first one's.
type effect struct {
	weight       weight
	verb, object string
}

// alternative is a value that has an effect.
type alternative struct {
	value string
	effect
}

func appendEffect(list []alternative, value string, e effect) []alternative {
	if e == (effect{}) {
		return list
	}
	return append(list, alternative{value, e})
}

// argumentEffect finds the first argument that another layout has elsewhere.
func argumentEffect(shown, other *layout.Layout) effect {
	ours, theirs := shown.OfKind(layout.Explicit), other.OfKind(layout.Explicit)
	if len(ours) != len(theirs) {
		return effect{onBytes, "have", diag.Count(len(theirs), "argument")}
	}
	for i, field := range theirs {
		if field.Offset != ours[i].Offset {
			return effect{onBytes, "put " + field.Label, "at " + strconv.Itoa(field.Offset)}
		}
		if field.Size != ours[i].Size {
			return effect{onBytes, "give " + field.Label, diag.Count(field.Size, "byte")}
		}
	}
	for i, field := range theirs {
		if e := memberEffect(ours[i], field); e != (effect{}) {
			return e
		}
	}
	return effect{}
}

// memberEffect finds the first member that lies otherwise inside an argument of the same size.
func memberEffect(shown, other *layout.Field) effect {
	isPadding := func(m layout.Member) bool { return m.Padding }
	ours, theirs := slices.DeleteFunc(slices.Clone(shown.Members), isPadding), slices.DeleteFunc(slices.Clone(other.Members), isPadding)
	for i, member := range theirs[:min(len(ours), len(theirs))] {
		name := strings.Replace(other.Label+"."+member.Name, ".[", "[", 1)
		switch {
		case member.Name != ours[i].Name:
			return effect{onBytes, "give " + other.Label, "other members"}
		case member.Offset != ours[i].Offset || member.BitOffset != ours[i].BitOffset:
			return effect{onBytes, "put " + name, "at " + strconv.Itoa(other.Offset+member.Offset)}
		case member.Size != ours[i].Size:
			return effect{onBytes, "give " + name, diag.Count(member.Size, "byte")}
		}
	}
	return effect{}
}

func outlineEffect(shown, other abi.Outline) effect {
	ours, theirs := shown.Descriptor, other.Descriptor
	switch {
	case other.Segment.ExplicitBase != shown.Segment.ExplicitBase:
		return effect{onBytes, "start the arguments", "at " + strconv.Itoa(other.Segment.ExplicitBase)}
	case other.Segment.Size != shown.Segment.Size:
		return effect{onBytes, "have", diag.Count(other.Segment.Size, "byte")}
	case other.Segment.ExplicitEnd != shown.Segment.ExplicitEnd:
		return effect{onBytes, "end the arguments", "at " + strconv.Itoa(other.Segment.ExplicitEnd)}
	case theirs.PreloadLength == 0 && ours.PreloadLength > 0:
		return effect{onPreloading, "preload", "none"}
	case other.Preloaded != shown.Preloaded:
		return effect{onPreloading, "preload", fmt.Sprintf("%d of %d", other.Preloaded, other.Arguments)}
	case other.Hidden == 0 && shown.Hidden > 0:
		return effect{onPreloading, "preload", "only the explicit arguments"}
	case other.Hidden != shown.Hidden:
		return effect{onPreloading, "preload", diag.Count(other.Hidden, "hidden argument")}
	case theirs.PreloadLength > 0 && (theirs.PreloadLength != ours.PreloadLength || theirs.User.SGPRs() != ours.User.SGPRs()):
		return effect{onPreloading, "preload", "into " + layout.RegisterRange("s", theirs.User.SGPRs(), theirs.PreloadLength)}
	case kernargPointer(theirs) != kernargPointer(ours) && kernargPointer(theirs) != "":
		return effect{onKernargPointer, "put the kernarg pointer", "in " + kernargPointer(theirs)}
	case theirs.UserSGPRCount != ours.UserSGPRCount || theirs.User != ours.User:
		return effect{onOtherRegisters, "have", diag.Count(theirs.UserSGPRCount, "user SGPR")}
	case other.WorkgroupIDsInTTMPs && !shown.WorkgroupIDsInTTMPs:
		return effect{onOtherRegisters, "put workgroup ids", "in TTMP registers"}
	case other.WorkgroupIDsInTTMPs != shown.WorkgroupIDsInTTMPs:
		return effect{onOtherRegisters, "put workgroup ids", "in SGPRs"}
	case theirs.WorkgroupID != ours.WorkgroupID:
		return effect{onOtherRegisters, "enable workgroup id", enabledAxes(theirs.WorkgroupID)}
	}
	return effect{}
}

// kernargPointer spells that pointer's SGPRs, or gives "" where it is off.
func kernargPointer(d layout.Descriptor) string {
	if d.User&layout.UserKernargPtr == 0 {
		return ""
	}
	earlier := d.User & (layout.UserKernargPtr - 1)
	return layout.RegisterRange("s", earlier.SGPRs(), 2)
}

func enabledAxes(enabled [3]bool) string {
	var axes []string
	for axis, name := range [...]string{"X", "Y", "Z"} {
		if enabled[axis] {
			axes = append(axes, name)
		}
	}
	if len(axes) == 1 {
		return axes[0] + " alone"
	}
	return diag.List(axes, "and")
}

// assumption words the alternatives to an option's value: "GPU assumed (gfx942): gfx90a would preload 5 of 8, gfx1100 none."
// The title names the option, and the prefix goes before a value that says little alone, as in "LLVM 19".
func assumption(option, title, value, prefix string, others []alternative) layout.Assumption {
	a := layout.Assumption{Option: option, Value: value}
	if len(others) == 0 {
		return a
	}
	for _, other := range others {
		a.Alternatives = append(a.Alternatives, layout.Alternative{Value: other.value, Effect: other.verb + " " + other.object})
	}
	opening := title + " assumed (" + strings.TrimPrefix(prefix+value, title+" ") + "): "
	if value == "" {
		opening = title + " not named: "
	}
	a.Text = opening + gravestClauses(prefix, others) + "."
	return a
}

// gravestClauses keeps the sentence short: it tells of the two gravest effects.
func gravestClauses(prefix string, others []alternative) string {
	const mostEffects = 2
	gravest := slices.MaxFunc(others, func(a, b alternative) int { return cmp.Compare(a.weight, b.weight) }).weight
	var effects []effect
	values := map[effect][]string{}
	for _, other := range others {
		if other.weight == gravest && values[other.effect] == nil {
			effects = append(effects, other.effect)
		}
		values[other.effect] = append(values[other.effect], other.value)
	}
	clauses := make([]string, min(len(effects), mostEffects))
	for i := range clauses {
		e := effects[i]
		named := values[e]
		if prefix == "" {
			named = named[:1] // a GPU stands for its kind, and more of them would only lengthen the line
		}
		verb := " would " + e.verb + " "
		if i > 0 && e.verb == effects[i-1].verb {
			verb = " "
		}
		clauses[i] = prefix + diag.List(named, "and") + verb + e.object
	}
	return strings.Join(clauses, ", ")
}
