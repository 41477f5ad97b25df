package course

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
)

// Fact looks one thing up in a kernel's answer: "size" of the segment, "offset out" of a field, "register dispatch_ptr".
// A field is named by its label, or counted back from the last explicit argument, which is -1.
func Fact(k *engine.Kernel, name string) (string, bool) {
	what, subject, _ := strings.Cut(name, " ")
	var value string
	switch {
	case subject == "":
		value = kernelFact(k.Layout, what)
	case what == "register" || what == "count":
		value = registerFact(k.Layout, what, subject)
	default:
		if f := findField(k.Layout, subject); f != nil {
			value = fieldFact(k, what, f)
		}
	}
	return value, value != ""
}

func kernelFact(l *layout.Layout, what string) string {
	switch what {
	case "size":
		return strconv.Itoa(l.Segment.Size)
	case "padding":
		return strconv.Itoa(l.Summary().PaddingBytes)
	case "arguments":
		return strconv.Itoa(l.Summary().Arguments)
	case "explicit-end":
		return strconv.Itoa(l.Segment.ExplicitEnd)
	case "hidden-base":
		return strconv.Itoa(l.Segment.HiddenBase)
	case "hidden-size":
		return strconv.Itoa(l.Segment.HiddenSize)
	case "user-sgprs":
		return strconv.Itoa(l.UserSGPRCount)
	case "limit":
		return strconv.Itoa(l.MaxUserSGPRs)
	case "budget":
		return strconv.Itoa(l.Preload.Budget)
	case "preloaded":
		return strconv.Itoa(l.Summary().PreloadedArguments)
	case "first-preloaded":
		return layout.RegisterRange("s", l.Preload.FirstSGPR, 1)
	case "stop":
		return strconv.Itoa(l.Preload.End())
	case "stop-reason":
		return l.Preload.Stop.Text
	case "cpu":
		return l.Target.CPU
	case "llvm":
		return strconv.Itoa(l.Target.LLVM)
	}
	return ""
}

func registerFact(l *layout.Layout, what, name string) string {
	for _, register := range slices.Concat(l.UserSGPRs, l.SystemSGPRs, l.TTMPs, l.VGPRs) {
		if register.Name == name && what == "count" {
			return strconv.Itoa(register.Count)
		} else if register.Name == name {
			return register.String()
		}
	}
	return ""
}

func findField(l *layout.Layout, name string) *layout.Field {
	explicit := l.OfKind(layout.Explicit)
	if back, err := strconv.Atoi(name); err == nil && back < 0 && len(explicit)+back >= 0 {
		return explicit[len(explicit)+back]
	}
	// Hidden fields come first, since a learner may give an argument the name of one.
	for _, f := range append(l.OfKind(layout.Hidden), explicit...) {
		if f.Label == name {
			return f
		}
	}
	return nil
}

func fieldFact(k *engine.Kernel, what string, f *layout.Field) string {
	cell, _ := k.Launch.Cell(f.ID)
	switch what {
	case "name":
		return f.Label
	case "offset":
		return strconv.Itoa(f.Offset)
	case "end":
		return strconv.Itoa(f.End())
	case "size":
		return strconv.Itoa(f.Size)
	case "align":
		return strconv.Itoa(f.Align)
	case "padding":
		return strconv.Itoa(f.Placement.Padding)
	case "inner-padding":
		return strconv.Itoa(innerPadding(f))
	case "relative":
		if f.HiddenOffset != nil {
			return "+" + strconv.Itoa(*f.HiddenOffset)
		}
	case "register-of":
		if f.Preloaded() {
			return f.Location
		}
	case "address":
		return f.Fetch.Address
	case "cost":
		return strconv.Itoa(f.Preloading.Cost)
	case "wasted":
		return strconv.Itoa(f.Preloading.Wasted)
	case "left":
		return strconv.Itoa(f.Preloading.Left)
	case "why-here":
		return f.Placement.Text
	case "why-preloaded":
		return f.Preloading.Text
	case "value":
		return cell.Text
	case "bytes":
		return cell.Hex
	}
	return ""
}

func innerPadding(f *layout.Field) int {
	total := 0
	for _, member := range f.Members {
		if member.Padding {
			total += member.Size
		}
	}
	return total
}
