// Package metadata writes a layout as llc does: the YAML of the code object's
// note, and the directives of the kernel descriptor. It keeps to the keys that
// concern the kernarg segment and the registers at entry.
package metadata

import (
	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/target"
)

// View is a kernel's metadata as text.
type View struct {
	YAML string `json:"yaml,omitempty"`
	// Directives is empty where the input says nothing of registers.
	Directives string `json:"directives,omitempty"`
	// Proposal says that YAML holds .preload_registers, which no release writes.
	Proposal bool     `json:"proposal,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// LeftOut says what llc writes beside this.
	LeftOut string `json:"left_out,omitempty"`
}

// Request is what the text is written from.
type Request struct {
	Layout *layout.Layout
	// GPU and Release are zero where a compiled file does not name them.
	GPU     target.GPU
	Release target.Release
	// Proposal asks for .preload_registers.
	Proposal bool
	// Params gives the parts of each explicit argument. A compiled kernel has none, and each is then one part.
	Params []abi.Param
}

// proposalCodeObject is the only version that the proposal extends.
const proposalCodeObject = 6

// Write spells the metadata.
func Write(r Request) *View {
	l, view := r.Layout, &View{}
	if os, _ := target.FindOS(l.Target.OS); l.Target.OS != "" && !os.HasMetadata {
		view.Notes = []string{"llc writes .args and a kernel descriptor only for amdhsa, and the OS here is " + l.Target.OS + "."}
		return view
	}
	switch {
	case !r.Proposal:
	case l.Target.CodeObject != proposalCodeObject && l.Basis != layout.Stated:
		view.Notes = append(view.Notes, "The proposal adds .preload_registers to code object v6 only. Choose v6 to see it.")
	case !l.HasRegisters:
		view.Notes = append(view.Notes, "The input has no kernel descriptor, so .preload_registers cannot be filled in.")
	default:
		view.Proposal = true
	}

	y := yamlWriter{Request: r, proposal: view.Proposal}
	if _, inDoubt := l.Doubt(layout.TopicArguments); inDoubt && l.Basis == layout.Stated && len(l.OfKind(layout.Explicit)) == 0 {
		view.Proposal, view.Notes = false, append(view.Notes, "The input does not list the arguments, so there is no .args to write.")
	} else {
		view.YAML = y.document()
	}
	if view.Proposal {
		view.Notes = append(view.Notes, "Proposal: .preload_registers and version 1.3 come from LLVM pull request 134666. No release writes them.")
	}
	if y.spelledParts {
		view.Notes = append(view.Notes, "The proposal shows one register or one pair. Spaces between several registers are kernmap's spelling.")
	}
	if l.HasRegisters {
		view.Directives = directives(l, r.GPU)
	}
	view.LeftOut = omissions(l)
	return view
}

func omissions(l *layout.Layout) string {
	if l.Basis == layout.Stated {
		return "Written from what the file states, with only the keys that concern arguments and registers at entry."
	}
	return "Register counts, scratch and LDS sizes come from code generation and are left out, as are keys that move no argument."
}
