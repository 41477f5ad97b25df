package assembly

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
)

const includeHint = "Put its text in place of this line, or assemble the file and give the object."

// observe remembers what may explain a missing kernel, or a missing half of one.
func (r *reader) observe(s statement) {
	var cause *diag.Diagnostic
	switch {
	case s.isGap():
		r.sawGap = true
	case strings.HasSuffix(s.rest, stated.DescriptorSuffix+">:"):
		r.disassembled = true
	case s.keyword == ".include" || s.word == "#include":
		r.firstInclude = cmp.Or(r.firstInclude, s)
	case s.word == ".hsa_code_object_version" || s.word == ".amd_amdgpu_hsa_metadata" || strings.HasSuffix(s.rest, "@kd'"):
		cause = stated.RefuseV2()
	case s.word == ".amd_kernel_code_t":
		cause = diag.Errorf(diag.AMDKernelCodeT, "the kernel has an `.amd_kernel_code_t`, as code object v2 and Mesa do, which lists no arguments").
			Try("Give its IR or source, or build it for amdgcn-amd-amdhsa as code object v4 or later.")
	case s.word == ".amdgpu_pal_metadata" || s.word == ".amd_amdgpu_pal_metadata" || strings.HasPrefix(s.word, "amdpal."):
		cause = stated.RefuseOS("amdpal")
	case strings.HasPrefix(s.word, ".amdhsa_") || s.word == ".end_amdhsa_kernel":
		cause = diag.Errorf(diag.CutShort, "`%s` stands outside an `.amdhsa_kernel` block", s.word).
			Try("Give the whole block, from `.amdhsa_kernel` to `.end_amdhsa_kernel`.")
		if !r.sawGap && r.cause == nil {
			r.notes = append(r.notes, diag.Warnf(diag.StrayDirective, "`%s` stands outside an `.amdhsa_kernel` block, and is not applied", s.word).At(s.span()))
		}
	}
	if cause != nil && r.cause == nil {
		r.cause = cause.At(s.span())
	}
}

// noteUnseen names the places where a descriptor or metadata may hide, or be changed out of sight.
func (r *reader) noteUnseen() {
	var descriptors, metadata bool
	for _, unit := range r.units {
		for _, part := range unit.parts {
			descriptors, metadata = descriptors || part.Descriptor != nil, metadata || part.Metadata != nil
		}
	}
	if descriptors && metadata {
		if s := r.firstInclude; s.word != "" && r.computed {
			r.notes = append(r.notes, diag.Warnf(diag.MissingInclude, "`%s` is not part of the input; symbols are taken as this text sets them, "+
				"though it or its macros could change them", s.rest).At(s.span()).Try(includeHint))
		}
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.macros)) {
		m := r.macros[name][0]
		if !m.used && (strings.Contains(m.body.text, ".amdhsa_kernel") || strings.Contains(m.body.text, ".amdgpu_metadata")) {
			r.notes = append(r.notes, diag.Notef(diag.UnusedMacro, "the macro `%s` describes a kernel, but the text never uses it", name).
				At(diag.Span{Line: m.body.line - 1}).Try("Add a line that uses it, with its arguments."))
			break
		}
	}
	if s := r.firstInclude; s.word != "" {
		r.notes = append(r.notes, diag.Notef(diag.MissingInclude, "`%s` is not part of the input, and may hold what is missing", s.rest).
			At(s.span()).Try(includeHint))
	}
}

func (r *reader) whyEmpty() error {
	if r.cause != nil {
		return r.cause
	}
	fault := diag.Errorf(diag.NoKernel, "the assembly has neither an `.amdhsa_kernel` block nor a kernel in `.amdgpu_metadata`").
		Try("Instructions do not state a layout. Give the rest of the file, built for amdgcn-amd-amdhsa.")
	if len(r.notes) > 0 {
		fault.Reword(fault.Prose().Thenf(": ").Then(r.notes[0].Prose())).At(r.notes[0].Span).Try("%s", r.notes[0].Hint)
	}
	return fault
}
