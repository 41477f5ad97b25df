package llvmir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
)

// nodeIndex finds "!name = ..." lines. Debug information brings thousands that are never
// looked up, so the lines are only listed, and searched by number as llvm prints them in order.
type nodeIndex struct {
	numbered []numberedNode
	sorted   bool
	// named lists each definition of a name, since they add up.
	named map[string][]int
}

type numberedNode struct{ number, at int32 }

func (r *reader) indexNode(at int) {
	end := r.nameEnd(at + 1)
	equals := r.skipBlanks(end)
	if r.byteAt(equals) != '=' {
		return
	}
	index := &r.module.nodes
	if number, err := strconv.ParseInt(r.src[at+1:end], 10, 32); err == nil {
		index.numbered = append(index.numbered, numberedNode{int32(number), int32(equals + 1)})
		return
	}
	if index.named == nil {
		index.named = map[string][]int{}
	}
	name := r.src[at:end]
	index.named[name] = append(index.named[name], equals+1)
}

func (index *nodeIndex) find(reference string) (at int, ok bool) {
	number, err := strconv.ParseInt(reference[1:], 10, 32)
	if err != nil {
		return 0, false
	}
	byNumber := func(a, b numberedNode) int { return cmp.Compare(a.number, b.number) }
	if !index.sorted {
		slices.SortStableFunc(index.numbered, byNumber)
		index.sorted = true
	}
	i, ok := slices.BinarySearchFunc(index.numbered, numberedNode{number: int32(number)}, byNumber)
	if !ok {
		return 0, false
	}
	return int(index.numbered[i].at), true
}

// tuple reads the node at an offset, written there or referred to. Of its first operands it gives
// the last token: a number, a string or a reference. missing names a node that is not in the text.
func (r *reader) tuple(at, limit int) (operands []token, missing string) {
	r.seek(at)
	name := r.tok.text
	if len(name) > 1 && r.tok.kind == metadata {
		definition, ok := r.module.nodes.find(name)
		if !ok {
			return nil, name
		}
		r.seek(definition)
	}
	r.accept("distinct")
	if !r.accept("!") || !r.accept("{") {
		return nil, ""
	}
	var last token
	for depth := 1; r.tok.kind != endOfText && !r.atEntity(); {
		t := r.next()
		depth += nesting(t)
		if depth == 0 && last.text == "" {
			return nil, ""
		}
		if depth == 0 || depth == 1 && t.text == "," {
			operands = append(operands, last)
		}
		if depth == 0 || len(operands) == limit {
			return operands, ""
		}
		last = t
	}
	return nil, name
}

func numbers(operands []token) []int {
	values := make([]int, len(operands))
	for i, operand := range operands {
		values[i], _ = strconv.Atoi(operand.text)
	}
	return values
}

func (r *reader) readAttachment(f *function) {
	name := r.next().text
	if name == kernel.RequiredGroupSize || strings.HasPrefix(name, "!kernel_arg_") {
		if f.attachments == nil {
			f.attachments = map[string]int{}
		}
		f.attachments[name] = r.tok.start
	}
	if r.tok.kind != metadata {
		r.unexpected("a metadata node", "An attachment looks like: !reqd_work_group_size !0")
	}
	if r.next().text != "!" {
		r.skipParentheses()
		return
	}
	for depth := 0; r.tok.kind != endOfText; {
		depth += nesting(r.next())
		if depth == 0 {
			return
		}
	}
}

// openCLColumns maps each !kernel_arg_ list to its place in a parameter.
var openCLColumns = []struct {
	name  string
	field func(*kernel.OpenCLInfo) *string
}{
	{"!kernel_arg_name", func(info *kernel.OpenCLInfo) *string { return &info.Name }},
	{"!kernel_arg_type", func(info *kernel.OpenCLInfo) *string { return &info.Type }},
	{"!kernel_arg_base_type", func(info *kernel.OpenCLInfo) *string { return &info.BaseType }},
	{"!kernel_arg_access_qual", func(info *kernel.OpenCLInfo) *string { return &info.Access }},
	{"!kernel_arg_type_qual", func(info *kernel.OpenCLInfo) *string { return &info.Qualifiers }},
}

func (r *reader) resolveAttachments(f *function) {
	attached := func(name string) []token {
		at, ok := f.attachments[name]
		if !ok {
			return nil
		}
		operands, missing := r.tuple(at, max(len(f.Params), 4))
		if missing != "" {
			f.Missing = append(f.Missing, kernel.Missing{Reference: missing, Holds: name})
		}
		return operands
	}
	if size := attached(kernel.RequiredGroupSize); len(size) == 3 {
		f.RequiredGroupSize = numbers(size)
	}
	for _, column := range openCLColumns {
		for i, operand := range attached(column.name) {
			if i < len(f.Params) && operand.kind == quoted {
				*column.field(&f.Params[i].OpenCL) = unquote(operand.text)
			}
		}
	}
}

const maxModuleFlags = 256

// namedOperands gives the first operands of a named node.
func (r *reader) namedOperands(name string, limit int) (all []token) {
	for _, at := range r.module.nodes.named[name] {
		operands, _ := r.tuple(at, limit)
		all = append(all, operands...)
		if len(all) >= limit {
			break
		}
	}
	return all
}

// readModuleMetadata reads the named nodes that matter, and lists module flags that are not in the text.
func (r *reader) readModuleMetadata() (missing []kernel.Missing) {
	m := r.module
	_, m.Printf = m.nodes.named["!llvm.printf.fmts"]
	if versions := r.namedOperands("!opencl.ocl.version", 1); len(versions) > 0 {
		if version, _ := r.tuple(versions[0].start, 2); len(version) >= 2 {
			m.OpenCLVersion = numbers(version[:2])
		}
	}
	for _, reference := range r.namedOperands(kernel.ModuleFlags, maxModuleFlags) {
		flag, absent := r.tuple(reference.start, 3)
		if absent != "" && len(missing) == 0 {
			missing = append(missing, kernel.Missing{Reference: absent, Holds: kernel.ModuleFlags})
		}
		if len(flag) == 3 {
			r.readModuleFlag(unquote(flag[1].text), flag[2])
		}
	}
	if m.CodeObject != 0 {
		return nil
	}
	return missing
}

func (r *reader) readModuleFlag(name string, value token) {
	m := r.module
	switch version, err := strconv.Atoi(value.text); {
	case name == "nosanitize_address":
		m.isInstrumented = true
	case name == "openmp":
		m.isOpenMP = true
	case name == "amdhsa_code_object_version" && err == nil:
		m.CodeObject = version / 100
	case name == "amdgpu_code_object_version" && err == nil:
		m.Notes = append(m.Notes, diag.Warnf(diag.OldModuleFlag,
			"the compiler that wrote this IR used code object v%d, but LLVM 19 and later ignore the flag `%s`", version/100, name).
			At(r.span(value)).Try("Choose that code object version to see its hidden arguments."))
	}
}
