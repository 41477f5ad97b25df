package course

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
)

const dwordSize = 4

// facts is a scene with its answer.
type facts struct {
	scene  Scene
	kernel *engine.Kernel
}

// find is Fact, and also knows the scene's launch, as in "grid items", and its struct, as in "launcher offset n".
func (of facts) find(name string) (string, bool) {
	switch about, rest, _ := strings.Cut(name, " "); about {
	case "grid":
		if grid, err := ReadGrid(of.scene.Text); err == nil {
			return grid.fact(rest)
		}
	case "launcher":
		if _, launcher, err := of.scene.Launcher(); err == nil {
			return Fact(launcher, rest)
		}
	case "items":
		return of.scene.Options.Grid, true
	default:
		return Fact(of.kernel, name)
	}
	return "", false
}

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
		return strconv.Itoa(l.Preload.FirstSGPR)
	case "preloaded-dwords":
		return strconv.Itoa(l.Preload.Length)
	case "unavailable":
		return strconv.Itoa(l.MaxUserSGPRs - l.Preload.Budget)
	case "user-sgpr-sum":
		return userSGPRSum(l)
	case "dword-size":
		return strconv.Itoa(dwordSize)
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

// userSGPRSum gives "2 for queue_ptr + 2 for kernarg_segment_ptr = 4".
func userSGPRSum(l *layout.Layout) string {
	var terms []string
	rest := l.UserSGPRCount
	for _, input := range layout.UserInputs {
		if register, ok := l.UserSGPR(input.Name); ok {
			terms, rest = append(terms, fmt.Sprintf("%d for %s", register.Count, register.Name)), rest-register.Count
		}
	}
	if rest > 0 {
		terms = append(terms, fmt.Sprintf("%d more", rest))
	}
	if len(terms) < 2 {
		return strconv.Itoa(l.UserSGPRCount)
	}
	return fmt.Sprintf("%s = %d", strings.Join(terms, " + "), l.UserSGPRCount)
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
		return strconv.Itoa(paddingBefore(k.Layout, f))
	case "dword":
		return strconv.Itoa(f.Offset / dwordSize)
	case "distance":
		if f.HiddenOffset != nil {
			return strconv.Itoa(*f.HiddenOffset)
		}
	case "loaded-into", "load-hex", "load-start", "load-first", "load-step":
		return loadFact(k.Layout, what, f)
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
	case "first-sgpr":
		if f.Preloaded() {
			return strconv.Itoa(f.SGPRs[0])
		}
	case "address":
		return f.Fetch.Address
	case "cost":
		return strconv.Itoa(f.Preloading.Cost)
	case "wasted":
		return strconv.Itoa(f.Preloading.Wasted)
	case "left":
		return strconv.Itoa(f.Preloading.Left)
	case "why-preloaded":
		return f.Preloading.Text
	case "value":
		return cell.Text
	case "bytes":
		return cell.Hex
	}
	return ""
}

// loadFact is about the last scalar load that reads a field.
func loadFact(l *layout.Layout, what string, f *layout.Field) string {
	if len(f.LoadedBy) == 0 {
		return ""
	}
	loaded := f.LoadedBy[len(f.LoadedBy)-1]
	at := slices.IndexFunc(l.Code.Loads, func(load layout.Load) bool { return load.Line == loaded.Line && len(load.SGPRs) > 0 })
	if at < 0 {
		return ""
	}
	switch load := l.Code.Loads[at]; what {
	case "load-hex":
		return fmt.Sprintf("%#x", load.Offset)
	case "load-start":
		return strconv.Itoa(load.Offset)
	case "load-first":
		return strconv.Itoa(load.SGPRs[0])
	case "load-step":
		return strconv.Itoa((f.Offset - load.Offset) / dwordSize)
	}
	return loaded.Registers
}

func paddingBefore(l *layout.Layout, f *layout.Field) int {
	for _, gap := range l.OfKind(layout.Padding) {
		if gap.End() == f.Offset {
			return gap.Size
		}
	}
	return 0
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
