// Package llvmir reads textual LLVM IR of any age for what decides a kernarg layout.
//
// One pass goes over the text. It parses types and signatures, notes where
// attribute groups, metadata and globals stand, and indexes the names that bodies
// use without building instructions. Once a module's end is reached, the few
// entities and instructions that matter are parsed from their offsets. Everything
// else is stepped over, so syntax from a newer LLVM is no obstacle.
package llvmir

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
)

// reader holds what lasts for the whole text.
type reader struct {
	scanner
	uses        useIndex
	sizer       irtype.Sizer
	brokenTypes map[*types.StructType]*diag.Diagnostic
	runLines    runLines
	notes       []*diag.Diagnostic
	spent       spent
	lastCall    *callSite

	module *module
	done   []*module
}

// module is one module while it is read. Its maps hold offsets of what is parsed on demand.
type module struct {
	kernel.Module
	// triple is the token that states it, if any.
	triple    token
	types     map[string]types.Type
	symbols   map[string]*entity
	groups    map[string]*attributeGroup
	nodes     []node
	functions []*function
	// opened has a bit for each header line seen, since a second one starts the next module.
	opened               uint8
	isOpenMP, isFromMLIR bool
	// isInstrumented says that the address sanitizer has run on it.
	isInstrumented bool
	// initializers are the definitions of globals that name other globals.
	initializers []int
}

// entity is what a global name stands for.
type entity struct {
	name     string
	function *function
	// definition is the offset after "@name =", or 0.
	definition int
	variable   *variable
	// lastCaller keeps a body's calls free of repeats.
	lastCaller *function
}

// Read gives the modules of a text that are for an AMD GPU, or that name no target.
func Read(text string) ([]*kernel.Module, error) {
	r, err := scan(text)
	if err != nil {
		return nil, err
	}
	var modules []*kernel.Module
	var foreign *diag.Diagnostic
	withTriple, withoutTriple := r.runLines.forAMDGPU(true), r.runLines.forAMDGPU(false)
	for _, m := range r.done {
		if fault := r.checkTarget(m); fault != nil {
			foreign = fault
			continue
		}
		m.RunLines = withoutTriple
		if m.triple.text != "" {
			m.RunLines = withTriple
		}
		r.resolve(m)
		modules = append(modules, &m.Module)
	}
	if fault := r.spent.pastLimit(); fault != nil {
		return nil, fault
	}
	if len(modules) == 0 && foreign != nil {
		return nil, foreign
	}
	if len(modules) == 0 {
		return nil, r.noFunction()
	}
	modules[0].Notes = append(modules[0].Notes, r.notes...)
	return modules, nil
}

// scan makes the one pass over a text.
func scan(text string) (*reader, error) {
	r := &reader{scanner: newScanner(text), uses: newUseIndex(text), brokenTypes: map[*types.StructType]*diag.Diagnostic{}}
	r.startModule(nil)
	for at := 0; at < len(text); {
		at = r.entity(r.skipBlanks(at))
		if fault := r.spent.pastLimit(); fault != nil {
			return r, fault.At(diag.Span{Line: r.line(min(at, len(text)) - 1)})
		}
	}
	r.endModule()
	return r, nil
}

func (r *reader) noFunction() error {
	if len(r.notes) > 0 {
		fault := *r.notes[0]
		fault.Severity = diag.Error
		return &fault
	}
	return diag.Errorf(diag.NoKernel, "the text holds no kernel: it defines no function").
		Try("Paste a definition that starts with: `define amdgpu_kernel void @name(`. One in a comment, such as a CHECK line, is not read.")
}

// startModule begins a module. One that continues a pass-by-pass dump keeps the types and target of the one before.
func (r *reader) startModule(continues *module) {
	r.endModule()
	r.module = &module{symbols: map[string]*entity{}, groups: map[string]*attributeGroup{}, types: map[string]types.Type{}}
	if continues != nil {
		r.module.types, r.module.triple, r.module.PointerBits = continues.types, continues.triple, continues.PointerBits
	}
}

func (r *reader) endModule() {
	if m := r.module; m != nil && slices.ContainsFunc(m.functions, (*function).hasLayout) {
		slices.SortStableFunc(m.nodes, compareNodes)
		r.done = append(r.done, m)
	}
}

// headerLine starts a new module when a line that a module has only once comes again.
func (r *reader) headerLine(bit uint8) {
	if r.module.opened&bit != 0 {
		r.startModule(nil)
	}
	r.module.opened |= bit
}

func (m *module) readHeader(what string, value token) {
	switch what {
	case "triple":
		m.triple = value
	case "datalayout":
		m.PointerBits = parsePointerBits(unquote(value.text))
	default:
		m.isFromMLIR = value.text == `"LLVMDialectModule"`
	}
}

// entity reads or steps over what starts at an offset, and gives the offset at which to go on.
func (r *reader) entity(at int) int {
	switch r.byteAt(at) {
	case '\n', 0:
		return at + 1
	case ';':
		r.comment(at)
	case '/':
		if r.byteAt(at+1) == '*' {
			return r.blockCommentEnd(at)
		}
	case '!':
		r.indexNode(at)
	case '@':
		r.seek(at)
		if name := r.next(); r.accept("=") {
			r.symbol(name.text).definition = r.tok.start
			return r.noteAddressesTaken(r.tok.start)
		}
	case '%':
		r.seek(at)
		if name := r.next(); r.accept("=") && r.accept("type") {
			r.defineType(name)
			return r.previousEnd
		}
	default:
		return r.keywordEntity(at)
	}
	return r.lineEnd(at)
}

func (r *reader) keywordEntity(at int) int {
	end := r.lineEnd(at)
	line := r.src[at:end]
	r.seek(at)
	switch first := r.tok; first.text {
	case "define", "declare", "amdgpu_kernel":
		// Prose around the code can start with these words too.
		if strings.Contains(line, "@") || strings.Contains(line, "_kernel") || len(line) < len("define protected ") {
			return r.readFunction()
		}
	case "attributes":
		r.next()
		if name := r.next(); name.kind == group && r.accept("=") && r.tok.start < end {
			r.module.groups[name.text] = &attributeGroup{at: r.tok.start}
			if closing := strings.IndexByte(r.src[r.tok.start:end], '}'); closing >= 0 {
				return r.tok.start + closing + 1
			}
		}
	case "source_filename", "target":
		what := r.next().text
		if what == "target" {
			what = r.next().text
		}
		if bit := slices.Index([]string{"source_filename", "datalayout", "triple"}, what); bit >= 0 && r.accept("=") {
			r.headerLine(1 << bit)
			r.module.readHeader(what, r.tok)
			return r.tok.end()
		}
	default:
		if len(r.notes) < maxSkippedKernels && strings.Contains(line, "amdgpu_kernel void @") {
			r.notes = append(r.notes, diag.Warnf(diag.SkippedKernel, "this line names a kernel, but starts with %.40q, not with define", first.text).
				At(r.span(first)).Try("Remove what comes before define, such as a line number."))
		}
	}
	return end
}

func (r *reader) comment(at int) {
	text := strings.TrimLeft(r.src[at:r.lineEnd(at)], "; \t")
	switch {
	case strings.HasPrefix(text, "RUN:"):
		r.runLines.add(text[len("RUN:"):], r.line(at))
	case strings.HasPrefix(text, "ModuleID = "), strings.HasPrefix(text, "__CLANG_OFFLOAD_BUNDLE____START__"):
		r.startModule(nil)
	}
}

// symbol gives the entity of a global name, which may be defined later or never.
func (r *reader) symbol(name string) *entity {
	id := key(name[1:])
	e := r.module.symbols[id]
	if e == nil {
		e = &entity{name: unquote(name[1:])}
		r.module.symbols[id] = e
	}
	return e
}

// resolve follows a module's forward references, now that all of it has been seen.
func (r *reader) resolve(m *module) {
	r.module = m
	missingFlags := r.readModuleMetadata()
	isUnoptimised := slices.ContainsFunc(m.RunLines, func(run *kernel.RunLine) bool { return run.Unoptimised })
	for _, f := range m.functions {
		r.resolveAttributes(f)
		f.body.isInlined, f.body.mayBeUnoptimised = f.isInlined(), isUnoptimised || f.HasAttr("optnone")
		m.Functions = append(m.Functions, &f.Function)
	}
	r.readProducer()
	for _, f := range m.functions {
		if f.hasLayout() {
			r.resolveAttachments(f)
			f.Missing = append(f.Missing, missingFlags...)
			r.checkSignature(f)
		}
		if f.defined {
			r.resolveBody(f)
		}
	}
	r.markAddressesTaken()
	m.spreadLDS()
}
