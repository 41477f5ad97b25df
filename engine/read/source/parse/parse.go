// Package parse reads the declarations that a kernel's signature or a host struct can
// depend on, and passes over everything else. A declaration that cannot be read yields
// a type with a fault, which matters only if something needs its size.
package parse

import (
	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// The limits.
const (
	// MaxWork bounds the tokens that are read again, as for templates, and the scopes that look-ups search.
	// A long text is allowed four more for each of its tokens.
	MaxWork = 1 << 20
	// MaxNames bounds the types, members, parameters and constants that are read, or fail to be.
	MaxNames = 1 << 18
	// MaxParameters bounds one signature.
	MaxParameters = 4096
	// MaxKernels bounds one text.
	MaxKernels = 1 << 15
)

// failureCost is the work that unwinding from a mistake counts for.
const failureCost = 32

// Range is a run of the preprocessed tokens.
type Range struct{ Start, Stop int }

// File is what a text declares.
type File struct {
	*preprocess.Result
	Language ctype.Language
	ABI      ctype.ABI
	// DependsOnABI says that a type which was read for Linux might have another layout on Windows.
	DependsOnABI bool
	Kernels      []*Kernel
	// Functions have bodies that a kernel could call.
	Functions []Function
	// Structs are the records that are not inside another, in order.
	Structs []Struct
	// Unread is a kernel's qualifier that belongs to no declaration which could be read, or End.
	Unread token.Token
	// UnreadLaunch is the kernel's name in the first launch whose template arguments are not known, or End.
	UnreadLaunch token.Token
	// Suspects may be kernels too.
	Suspects []Suspect
	// rivals holds the names that a skipped branch declares, or that are in doubt for another reason.
	rivals map[string]*preprocess.Assumption
	// continued holds the places at which a declaration would go on from a skipped branch.
	continued    map[int]*preprocess.Assumption
	declarations []*Declaration
}

// Function is a body, by the name that leads to it.
type Function struct {
	Name string
	Body Range
}

// Struct is a record that is not inside another.
type Struct struct {
	Type *ctype.Type
	// Declared is the typedef or variable after its body, if any.
	Declared string
	*Declaration
}

type parser struct {
	*token.Cursor
	file  *File
	scope *scope
	// global is the file's scope, and library the one around it, which stands for the headers.
	global, library *scope
	// declaration is the outermost one that is being read.
	declaration *Declaration
	// kernelsBySignature finds a kernel's earlier declaration.
	kernelsBySignature  map[string]*Kernel
	kernelTemplates     []*kernelTemplate
	kernelTemplateNames map[string]bool
	// members holds the scope of each record and enum.
	members map[*ctype.Tag]*scope
	// loading holds the library declarations that have been begun.
	loading map[string]bool
	// seen holds the places of the kernel qualifiers that have been read.
	seen map[int]bool
	// skipped holds the skipped branches that the cursor has not reached.
	skipped []preprocess.Branch
	// orphans are specialisations of templates that are not in the same text.
	orphans      []specialisation
	hasDirective bool
	// typeDoubt is why the type that was last looked up may be another, or nil.
	typeDoubt *preprocess.Assumption
	// dependent counts the uses of template parameters that have no fixed meaning.
	dependent            int
	instantiating        int
	work, lookups, names int
	// fatal is a limit that was passed. It ends the whole reading.
	fatal *diag.Diagnostic
}

func newParser(text *preprocess.Result, language ctype.Language, abi ctype.ABI) *parser {
	library := &scope{library: true}
	global := &scope{parent: library}
	file := &File{Result: text, Language: language, ABI: abi, rivals: map[string]*preprocess.Assumption{}, continued: map[int]*preprocess.Assumption{}}
	return &parser{
		Cursor: &token.Cursor{Tokens: text.Tokens, Places: text.Places}, file: file, skipped: text.Skipped,
		scope: global, global: global, library: library, members: map[*ctype.Tag]*scope{}, loading: map[string]bool{},
		kernelsBySignature: map[string]*Kernel{}, kernelTemplateNames: map[string]bool{}, seen: map[int]bool{},
	}
}

// Read reads a preprocessed text.
func Read(text *preprocess.Result, language ctype.Language, abi ctype.ABI) (*File, error) {
	p := newParser(text, language, abi)
	p.readTopLevel()
	p.finishKernels()
	if p.fatal != nil {
		return nil, p.fatal
	}
	p.file.clearSuspects()
	p.file.spreadAssumptions()
	return p.file, nil
}

func (p *parser) cPlusPlus() bool { return p.file.Language != ctype.OpenCL }

func (p *parser) builtin(name string) *ctype.Type {
	return ctype.Builtin(name, p.file.Language, p.file.ABI)
}

func (p *parser) noteABI(differs bool) { p.file.DependsOnABI = p.file.DependsOnABI || differs }

func (p *parser) span(t token.Token) diag.Span { return p.Places.Span(t) }

// inText reports whether the cursor is in the user's text, and not in a library's declaration or an option.
func (p *parser) inText() bool { return len(p.Tokens) > 0 && &p.Tokens[0] == &p.file.Tokens[0] }

// passLimit ends the whole reading, unless an earlier limit has.
func (p *parser) passLimit(format string, limit int) {
	if p.fatal == nil {
		p.fatal = diag.Errorf(diag.TooLarge, format, limit).At(p.Span()).Try("Cut the source down to the kernel and the types that it takes.")
	}
}

func (p *parser) charge(work int) {
	p.work += work
	if p.work > MaxWork+4*len(p.file.Tokens) {
		p.passLimit("the templates and scopes take more than the limit of %d steps to resolve", MaxWork)
	}
}

func (p *parser) countName() {
	p.names++
	if p.names > MaxNames {
		p.passLimit("the source declares more than the limit of %d names", MaxNames)
	}
	p.spend(0)
}

// spend is charge that unwinds once a limit is passed.
func (p *parser) spend(work int) {
	p.charge(work)
	if p.fatal != nil {
		diag.Fail(p.fatal)
	}
}

// place is a point in some tokens, with what names mean there.
type place struct {
	tokens      []token.Token
	at          int
	scope       *scope
	declaration *Declaration
}

func (p *parser) here() place { return place{p.Tokens, p.At, p.scope, p.declaration} }

func (p *parser) moveTo(to place) {
	p.Tokens, p.At, p.scope, p.declaration = to.tokens, to.at, to.scope, to.declaration
}

// within reads at another place and comes back, also where a mistake unwinds.
func (p *parser) within(to place, read func()) {
	defer p.moveTo(p.here())
	p.Enter()
	defer p.Leave()
	p.moveTo(to)
	defer p.rewind(to.at)
	p.spend(8)
	read()
}

// visit is within that gives a mistake back.
func (p *parser) visit(to place, read func()) *diag.Diagnostic {
	return diag.Catch(func() { p.within(to, read) })
}

// attempt reads, and on a mistake goes back to where it began.
func (p *parser) attempt(read func()) *diag.Diagnostic {
	start := p.At
	fault := diag.Catch(read)
	if fault != nil {
		p.rewind(start)
		p.charge(failureCost)
	}
	return fault
}

// readGroup attempts to read from a bracket over its partner, and after a mistake passes the group instead.
func (p *parser) readGroup(read func()) *diag.Diagnostic {
	fault := p.attempt(read)
	if fault != nil {
		p.skipGroup()
	}
	return fault
}

// rewind goes back, and counts the tokens that will be read again.
func (p *parser) rewind(to int) {
	p.charge(p.At - to)
	p.At = to
}
