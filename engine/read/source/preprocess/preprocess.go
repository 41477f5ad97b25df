// Package preprocess expands macros, follows conditionals and #includes, and tracks #pragma pack.
// A macro that nothing which it reads defines is taken as undefined, and that is recorded.
package preprocess

import (
	"errors"
	"slices"
	"sync"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/token"
)

// The limits.
const (
	// MaxTokens bounds the text after preprocessing, with its directives.
	MaxTokens = 2 << 20
	// directiveCost is what each directive counts for besides its tokens, since a macro takes that much memory.
	directiveCost = 8
	// MaxExpansion bounds the tokens that macros take and produce, in all.
	MaxExpansion = 1 << 20
)

const cPlusPlus = "__cplusplus"

// ErrStopped says that Environment.StopsAt was true.
var ErrStopped = errors.New("the reading was stopped")

// Environment is what the compiler knows before it reads the text.
type Environment struct {
	// Macros are spelled as after #define: "N 4".
	Macros []string
	// Flags are -D and -U flags, each as one word. WholeBuild says that the build passes no others.
	Flags      []string
	WholeBuild bool
	// Headers is nil where none can be read. Forced are included before the text.
	Headers Finder
	Forced  []string
	// HasFlags says that the user has a command line, and not the page's fields.
	HasFlags bool
	// BuiltIn are macros that are defined, and that the parser takes as they stand.
	BuiltIn []string
	// Doubted, unless nil, are macros whose every test and use counts as an assumption, while unknown macros and headers do not.
	Doubted []string
	// LeaveOut lists the lines of the text whose #include is not to be followed.
	LeaveOut []int
	// Guessed are macros that are certainly defined, but whose values depend on the build.
	Guessed []string
	// Keywords keep their meaning, even where the text defines them away for an editor or another compiler.
	Keywords []string
	// NeverDefined reports whether a macro's absence is certain.
	NeverDefined func(name string) bool
	// Template holds the arguments that the user gave for template kernels.
	Template []token.Token
	// StopsAt, unless nil, ends the reading with ErrStopped at the first header that it is true of.
	StopsAt func(*Header) bool
	// IsBrief says that the caller will soon Release the result.
	IsBrief bool
}

// Result is a preprocessed text.
type Result struct {
	Tokens []token.Token
	Places *token.Places
	// Notes has the first #error that was reached.
	Notes []*diag.Diagnostic
	Assumptions
	// Skipped are the branches that other macros would select.
	Skipped   []Branch
	PackSigns []PackSign
	// Header is the first one that is included, not read and not a standard one, or "".
	Header string
	// Headers are those that were read, and Unfollowed those that were looked for in vain.
	Headers    []*Header
	Unfollowed []Unread
	// Entered holds the paths of the Headers that a taken branch includes.
	Entered map[string]bool
	// Named holds the reserved names, such as __gfx942__, that a directive has. It has __cplusplus only if the value is used.
	Named map[string]bool
	// HasFlags is the environment's.
	HasFlags bool
	// Template is the environment's, expanded with the macros at the end of the text, under TemplateAssumes.
	Template        []token.Token
	TemplateAssumes *Assumption
}

type preprocessor struct {
	*Result
	scanner *token.Scanner
	// ahead is the scanner's next token.
	ahead       token.Token
	environment Environment
	// conditionals are the open ones, after a first that stands for the whole text.
	conditionals []conditional
	// using is the assumption behind the macros expanded since it was last cleared.
	using *Assumption
	// lengths has a bit for the length of each symbol, by its first byte. spare holds lists that expansions are done with.
	lengths [256]uint64
	spare   [][]token.Token
	packing
	including
	// expanded counts towards MaxExpansion, and leftOut are the tokens of directives and skipped branches, for MaxTokens.
	expanded, leftOut, depth int
}

// outputs holds the lists that readings collect their tokens in, since nothing tells how long headers will make those.
var outputs = sync.Pool{New: func() any { return new([]token.Token) }}

// Run preprocesses a text.
func Run(text string, environment Environment) (*Result, error) {
	p := &preprocessor{
		Result:  &Result{Places: token.NewPlaces(text), HasFlags: environment.HasFlags, Named: map[string]bool{}},
		scanner: token.NewScanner(text), environment: environment, conditionals: []conditional{{active: true}},
	}
	p.Tokens, p.ahead = (*outputs.Get().(*[]token.Token))[:0], p.scanner.Next()
	p.symbols, p.skippedWords = make(map[string]symbol, len(environment.Macros)), map[string]*Assumption{}
	p.defineEnvironment()
	if fault := diag.Catch(p.run); fault != nil {
		return nil, fault
	}
	if p.stopped {
		p.Release()
		return nil, ErrStopped
	}
	p.noteOpenComment()
	p.dropSkimmed()
	if !environment.IsBrief {
		own := slices.Clone(p.Tokens)
		p.Release()
		p.Tokens = own
	}
	return p.Result, nil
}

// Release lets the next reading have the memory of Tokens, which must not be used again.
func (r *Result) Release() {
	outputs.Put(new(r.Tokens))
	r.Tokens = nil
}

func (p *preprocessor) noteOpenComment() {
	if open := p.scanner.OpenComment; open != nil {
		p.Notes = append(p.Notes, diag.Warnf(diag.OpenComment, "this comment is never closed, so it hides the rest of the text").
			At(p.Places.Span(*open)).Try("Close it with */."))
	}
}

func (p *preprocessor) run() {
	if p.environment.Headers != nil {
		p.startIncluding()
	}
	in := &input{more: p.nextOfText}
	for t := p.expandNext(in); t.Kind != token.End; t = p.expandNext(in) {
		if t.Text == "_Pragma" {
			p.pragmaOperator(in)
			continue
		}
		p.emit(t)
		// Most tokens are no macro and no directive, and need not pass through expandNext.
		for len(in.expansions) == 0 && p.isPlain(p.ahead) {
			p.emit(p.scan())
		}
	}
	p.Template, p.TemplateAssumes = p.expandApart(p.environment.Template)
}

func (p *preprocessor) isPlain(t token.Token) bool {
	return !t.First && !p.mayBeSymbol(t) && t.Text != "_Pragma"
}

// emit adds a token to the result.
func (p *preprocessor) emit(t token.Token) {
	p.checkSize(t)
	if p.packDoubt != nil && t.Text == "{" {
		p.using = p.packDoubt
	}
	at := len(p.Tokens)
	if p.using != nil {
		p.marks, p.using = append(p.marks, mark{placeOf(at), p.using}), nil
	}
	if len(p.taken) == 0 || p.taken[len(p.taken)-1].Assumption != p.enclosing() {
		p.taken = append(p.taken, mark{at, p.enclosing()})
	}
	if at == cap(p.Tokens) {
		// append would grow it by a quarter at a time, and headers can make it a hundred times as long.
		p.Tokens = slices.Grow(p.Tokens, min(max(at, p.includedBytes/8, 64), MaxTokens-at))
	}
	t.Pack = p.pack
	p.Tokens = append(p.Tokens, t)
	if t.Text == ")" {
		p.restoreKeyword()
	}
}

// restoreKeyword turns an "__attribute__((global))" that ends the tokens back into "__global__", for preprocessed text.
func (p *preprocessor) restoreKeyword() {
	start := len(p.Tokens) - len([...]string{"__attribute__", "(", "(", "global", ")", ")"})
	if start < 0 || p.Tokens[start].Text != "__attribute__" {
		return
	}
	if keyword := "__" + p.Tokens[start+3].Text + "__"; slices.Contains(p.environment.Keywords, keyword) {
		p.Tokens[start].Text = keyword
		p.Tokens = p.Tokens[:start+1]
	}
}

func (p *preprocessor) checkSize(at token.Token) {
	if len(p.Tokens)+p.leftOut >= MaxTokens {
		diag.Fail(diag.Errorf(diag.TooLarge, "the source has more than the limit of %d tokens", MaxTokens).
			At(p.Places.Span(at)).Try("Cut it down to the kernel and the types that it takes."))
	}
}

func (p *preprocessor) scan() (t token.Token) {
	t, p.ahead = p.ahead, p.scanner.Next()
	return t
}

// scanUntil appends tokens that do not go into the result.
func (p *preprocessor) scanUntil(tokens []token.Token, ends func(token.Token) bool) []token.Token {
	for ; p.ahead.Kind != token.End && !ends(p.ahead); p.leftOut++ {
		p.checkSize(p.ahead)
		tokens = append(tokens, p.scan())
	}
	return tokens
}

func startsLine(t token.Token) bool      { return t.First }
func startsDirective(t token.Token) bool { return t.First && t.Text == "#" }

// nextOfText gives the next token that is neither in a directive nor in a skipped branch.
func (p *preprocessor) nextOfText() token.Token {
	for !p.stopped {
		switch {
		case startsDirective(p.ahead):
			hash, line := p.scan(), p.scanUntil(make([]token.Token, 0, 4), startsLine)
			p.leftOut += directiveCost
			if len(line) > 0 && p.directive(line) && p.active() {
				// It stays, since inside a declaration it may stand for members or parameters.
				hash.Text, hash.Stop = token.Include, line[0].Stop
				return hash
			}
		case p.ahead.Kind == token.End && len(p.files) > 0:
			p.leaveHeader()
		case p.ahead.Kind == token.End || p.active():
			return p.scan()
		case p.enclosing() != nil:
			skipped := p.scanUntil(p.takeSpare(), startsDirective)
			p.keepSkipped(skipped)
			p.spare = append(p.spare, skipped)
		default:
			for p.scan(); !p.ahead.First; {
				p.scan()
			}
		}
	}
	return token.Token{}
}

// directive follows one, and reports whether it is an #include whose header is left unread.
func (p *preprocessor) directive(line []token.Token) (unread bool) {
	for _, t := range line {
		if t.Text[0] == '_' && t.Text != cPlusPlus {
			p.Named[t.Text] = true
		}
	}
	switch name, rest := line[0], line[1:]; name.Text {
	case "include", "include_next":
		unread = !p.follow(line)
		if unread {
			p.include(line)
		}
	case "if", "ifdef", "ifndef":
		p.open(name, rest)
	case "elif", "elifdef", "elifndef", "else":
		p.branch(name, rest)
	case "endif":
		p.close()
	case "define", "undef":
		if len(rest) > 0 && !slices.Contains(p.environment.Keywords, rest[0].Text) {
			p.defineOrUndefine(name.Text == "define", rest)
		}
	case "pragma":
		p.pragma(rest, p.Places.Span(name))
	case "error":
		if p.active() && len(p.Notes) == 0 {
			p.Notes = append(p.Notes, diag.Warnf(diag.ErrorDirective, "the compiler would stop at this #error: %.200s", token.Join(rest)).
				At(p.Places.Span(name)).Try("Define the macros of your build %s.", p.HowToDefine("NAME=VALUE")))
		}
	}
	return unread
}
