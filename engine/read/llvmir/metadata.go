package llvmir

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
)

// node is a line "!name = ...". Debug information brings thousands that are never looked up,
// so the lines are only listed, and then sorted, which is quick since llvm prints them in order.
type node struct {
	name string
	// at is the offset after the equals sign.
	at int
}

func compareNodes(a, b node) int {
	return cmp.Or(len(a.name)-len(b.name), strings.Compare(a.name, b.name))
}

func (r *reader) indexNode(at int) {
	end := r.nameEnd(at + 1)
	if equals := r.skipBlanks(end); r.byteAt(equals) == '=' {
		r.module.nodes = append(r.module.nodes, node{r.src[at:end], equals + 1})
	}
}

// nodesNamed lists the definitions of a name. Those of a named node add up.
func (m *module) nodesNamed(name string) []node {
	first, _ := slices.BinarySearchFunc(m.nodes, node{name: name}, compareNodes)
	count := sort.Search(len(m.nodes)-first, func(i int) bool { return m.nodes[first+i].name != name })
	return m.nodes[first : first+count]
}

// tuple gives the first operands of the node at an offset, written there or referred to. missing names a node that is not in the text.
func (r *reader) tuple(at, limit int) (operands []item, missing string) {
	r.seek(at)
	name := r.tok.text
	if len(name) > 1 && r.tok.kind == metadata {
		definitions := r.module.nodesNamed(name)
		if len(definitions) == 0 {
			return nil, name
		}
		r.seek(definitions[0].at)
	}
	r.accept("distinct")
	if !r.accept("!") || !r.accept("{") {
		return nil, ""
	}
	operands, isWhole := r.readItems(limit)
	if !isWhole {
		return nil, name
	}
	return operands, ""
}

func numbers(operands []item) []int {
	values := make([]int, len(operands))
	for i, operand := range operands {
		values[i], _ = strconv.Atoi(operand.text)
	}
	return values
}

// attachment is the place of the node after a name such as !kernel_arg_type.
type attachment struct {
	name       string
	start, end int
}

func (r *reader) readAttachment(f *function) {
	name := r.next().text
	start := r.tok.start
	if r.tok.kind != metadata {
		r.unexpected("a metadata node", "An attachment looks like: !reqd_work_group_size !0")
	}
	if r.next().text == "!" {
		r.skipBetween("{", "}")
	}
	r.skipParentheses()
	f.attachments = append(f.attachments, attachment{name, start, r.previousEnd})
}

func (f *function) attached(name string) (a attachment, found bool) {
	at := slices.IndexFunc(f.attachments, func(a attachment) bool { return a.name == name })
	if at < 0 {
		return a, false
	}
	return f.attachments[at], true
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
	attached := func(name string) []item {
		a, ok := f.attached(name)
		if !ok {
			return nil
		}
		operands, missing := r.tuple(a.start, max(len(f.Params), 4))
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
func (r *reader) namedOperands(name string, limit int) (all []item) {
	for _, definition := range r.module.nodesNamed(name) {
		operands, _ := r.tuple(definition.at, limit-len(all))
		all = append(all, operands...)
	}
	return all
}

// firstListed gives the first operands of the node that a named one lists first.
func (r *reader) firstListed(name string, limit int) (operands []item) {
	for _, first := range r.namedOperands(name, 1) {
		operands, _ = r.tuple(first.start, limit)
	}
	return operands
}

// readModuleMetadata reads the named nodes that matter, and lists module flags that are not in the text.
func (r *reader) readModuleMetadata() (missing []kernel.Missing) {
	m := r.module
	m.Printf = len(m.nodesNamed("!llvm.printf.fmts")) > 0
	if version := r.firstListed("!opencl.ocl.version", 2); len(version) == 2 {
		m.OpenCLVersion = numbers(version)
	}
	for _, reference := range r.namedOperands(kernel.ModuleFlags, maxModuleFlags) {
		flag, absent := r.tuple(reference.start, 3)
		if absent != "" && len(missing) == 0 {
			missing = append(missing, kernel.Missing{Reference: absent, Holds: kernel.ModuleFlags})
		}
		if len(flag) == 3 {
			r.readModuleFlag(unquote(flag[1].text), flag[2].token)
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
