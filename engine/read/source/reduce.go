package source

import (
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/source/builtin"
	"kernmap/engine/read/source/ctype"
)

// LayoutOnly writes source that has a kernel's layout l. It copies no token of the text: types are written
// from their sizes and rules, with only the names that l shows, and the body names what the kernel reads.
func (s *Kernels) LayoutOnly(i int, l *layout.Layout, names *alias.Table) string {
	k, f := s.file.Kernels[i], s.Module.Functions[i]
	w := newTypeWriter(s.Options, l, names)
	for _, param := range f.Params {
		w.shown[param.OpenCL.Type] = true
	}
	parameters, reads := make([]string, len(k.Parameters)), ""
	for j, parameter := range k.Parameters {
		parameters[j] = names.Argument(parameter.Name.Text)
	}
	// Values go first, so that a pointer to the same type can share its definition.
	for _, pointers := range []bool{false, true} {
		for j, parameter := range k.Parameters {
			if (parameter.Type.Kind == ctype.Pointer) == pointers {
				parameters[j] = "\n    " + w.declare(parameter.Type, parameters[j])
			}
		}
	}
	for _, param := range f.Params {
		if len(param.UsedOn) > 0 {
			reads += names.Argument(param.Name) + "; "
		}
	}
	uses := s.usesOf(k).Statements()
	if s.Module.Printf && !strings.Contains(uses, builtin.Printf) {
		fmt.Fprintf(&w.out, "void %s() { %s(); }\n", w.newWord("other"), builtin.Printf)
	}
	head := `extern "C" __global__ void `
	if s.file.Language == ctype.OpenCL {
		head = "__kernel void "
	}
	if size := k.GroupSize; size != nil {
		head = fmt.Sprintf("__attribute__((reqd_work_group_size(%d, %d, %d)))\n", size[0], size[1], size[2]) + head
	}
	body := " { " + reads + uses + "}\n"
	switch {
	case k.Body.Stop == 0:
		body = ";\n"
	case !k.Whole:
		body = " { " + reads + uses + "\n"
	}
	name := w.wordFor(names.Kernel(k.Name.Text), f.Name)
	return "// Layout only: the types are reduced to their layout, and the body to what it reads.\n" +
		w.out.String() + head + name + "(" + strings.Join(parameters, ",") + ")" + body + w.labelLines(s.Assumed(i))
}

// LayoutOnly writes source that has a struct's layout l, as Kernels.LayoutOnly does. The struct comes last.
func (h *Host) LayoutOnly(i int, l *layout.Layout, names *alias.Table) string {
	w, root := newTypeWriter(h.Options, l, names), h.file.Structs[i].Type
	w.define(root.Tag, w.wordFor(names.Kernel(l.Name), l.Name))
	return "// Layout only: the types are reduced to their layout.\n" + w.out.String() + w.labelLines(h.assumed(i))
}

// labelLines ends the text. Under aliases it has neither the author's spellings nor the cause of a doubt, which names types and macros.
func (w *typeWriter) labelLines(doubt *diag.Diagnostic) string {
	if w.names == nil {
		return w.labels.String() + doubtLine(doubt)
	}
	if doubt != nil {
		doubt = diag.Warnf(doubt.Code, "the author's source does not decide the arguments, for a cause that is left out with the names")
	}
	return doubtLine(doubt)
}
