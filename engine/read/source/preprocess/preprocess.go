// Package preprocess expands macros, follows conditionals and #includes, and tracks #pragma pack.
// A macro that nothing which it reads defines is taken as undefined, and that is recorded.
package preprocess

import (
	"errors"
	"slices"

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
	// Doubted are macros of which every test and use is to count as an assumption.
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
	// Skipped and taken are the branches that other macros would decide otherwise.
	Skipped, taken []Branch
	PackSigns      []PackSign
	// Header is the first one that is included, not read and not a standard one, or "".
	Header string
	// unseen has all such headers, by the index of their token, with those that other macros would include.
	unseen marks
	// Headers are those that were read, and Unfollowed those that were looked for in vain.
	Headers    []*Header
	Unfollowed []Unread
	// Entered holds the paths of the Headers that a taken branch includes.
	Entered map[string]bool
	// HasFlags is the environment's.
	HasFlags bool
	// Template is the environment's, expanded with the macros at the end of the text, under TemplateAssumes.
	Template        []token.Token
	TemplateAssumes []*Assumption

	// borrowed is where Tokens goes back to, or nil.
	borrowed *[]token.Token
}

type preprocessor struct {
	*Result
	scanner *token.Scanner
	// ahead is the scanner's next token.
	ahead       token.Token
	environment Environment
	macros      map[string]*macro
	// undefined holds the names that the text #undefs for certain.
	undefined    map[string]bool
	conditionals []conditional
	// pushedMacros holds what #pragma push_macro saved.
	pushedMacros map[string][]*macro
	// otherBodies holds the definitions in skipped branches that reach out of their place.
	otherBodies map[string][]token.Token
	// using is the assumption behind the macros expanded since it was last cleared.
	using *Assumption
	// special has every word that is or was a macro, or in doubt as one.
	special nameFilter
	spare   buffers
	// line is the current directive.
	line []token.Token
	packing
	including
	expanded, depth, inDirectives int
}

// Run preprocesses a text.
func Run(text string, environment Environment) (*Result, error) {
	p := &preprocessor{
		Result:  &Result{Places: token.NewPlaces(text)},
		scanner: token.NewScanner(text), environment: environment,
		macros: make(map[string]*macro, len(environment.Macros)), undefined: map[string]bool{}, pushedMacros: map[string][]*macro{},
	}
	if environment.Headers == nil {
		p.Tokens = make([]token.Token, 0, min(len(text)/5+16, MaxTokens))
	} else {
		p.borrowTokens()
	}
	p.special.add("_Pragma")
	p.otherBodies = map[string][]token.Token{}
	p.macroDoubts, p.skippedWords = map[string]*Assumption{}, map[string]*Assumption{}
	for _, definition := range environment.Guessed {
		line := token.Scan(definition)
		p.define(line)
		p.macros[line[0].Text].guessed = true
	}
	for _, definition := range environment.Macros {
		p.define(token.Scan(definition))
	}
	for _, flag := range environment.Flags {
		p.applyFlag(flag)
	}
	for _, name := range environment.Doubted {
		p.doubt(name, &Assumption{Macro: name})
	}
	p.HasFlags, p.ahead = environment.HasFlags, p.scanner.Next()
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
		p.keepTokens()
	}
	return p.Result, nil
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
		p.emit(&t)
		// Most tokens are no macro and no directive, and need not pass through expandNext.
		for plain := p.takePlain(in); len(plain) > 0; plain = plain[1:] {
			p.emit(&plain[0])
		}
		for len(in.expansions) == 0 && p.isPlainText(&p.ahead) {
			p.emit(&p.ahead)
			p.scanner.Read(&p.ahead)
		}
	}
	p.using = nil
	p.Template = p.expandAll(p.environment.Template)
	if p.using != nil {
		p.TemplateAssumes = []*Assumption{p.using}
	}
}

// isPlainText reports whether a token of the text goes into the result as it is.
func (p *preprocessor) isPlainText(t *token.Token) bool {
	return p.isPlain(t) && t.Text != "#" && p.active()
}

// emit adds a token to the result.
func (p *preprocessor) emit(t *token.Token) {
	p.checkSize(t)
	if p.packDoubt != nil && t.Text == "{" {
		p.using = p.packDoubt
	}
	if p.using != nil {
		p.mark(p.using, false)
		p.using = nil
	}
	doubt, at := p.enclosing(), len(p.Tokens)
	p.noteTaken(doubt)
	if at == cap(p.Tokens) {
		// append would grow it by a quarter at a time, and headers can make it a hundred times as long.
		p.Tokens = slices.Grow(p.Tokens, min(max(at, p.includedBytes/8), MaxTokens-at))
	}
	p.Tokens = append(p.Tokens, *t)
	p.Tokens[at].Pack, p.Tokens[at].Assumed = p.pack, doubt != nil
	if at > 0 && p.Tokens[at-1].Text == ")" {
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

func (p *preprocessor) checkSize(at *token.Token) {
	if len(p.Tokens)+p.inDirectives >= MaxTokens {
		p.failAsTooLong(at)
	}
}

func (p *preprocessor) failAsTooLong(at *token.Token) {
	diag.Fail(diag.Errorf(diag.TooLarge, "the source has more than the limit of %d tokens", MaxTokens).
		At(p.Places.Span(*at)).Try("Cut it down to the kernel and the types that it takes."))
}

func (p *preprocessor) scan() token.Token {
	t := p.ahead
	p.scanner.Read(&p.ahead)
	return t
}

// nextOfText gives the next token that is neither in a directive nor in a skipped branch.
func (p *preprocessor) nextOfText() token.Token {
	for !p.stopped {
		switch t := p.scan(); {
		case t.First && t.Text == "#":
			line := p.line[:0]
			for p.inDirectives += directiveCost; !p.ahead.First; p.inDirectives++ {
				p.checkSize(&t)
				line = append(line, p.ahead)
				p.scanner.Read(&p.ahead)
			}
			p.line = line
			if len(line) > 0 && p.directive(line) && p.active() {
				// It stays, since inside a declaration it may stand for members or parameters.
				t.Text, t.Stop = token.Include, line[0].Stop
				return t
			}
		case t.Kind == token.End && len(p.files) > 0:
			p.leaveHeader()
		case t.Kind == token.End || p.active():
			return t
		case p.enclosing() != nil:
			p.keepSkipped(t)
		default:
			for !p.ahead.First {
				p.scanner.Read(&p.ahead)
			}
		}
	}
	return token.Token{}
}

// directive follows one, and reports whether it is an #include whose header is left unread.
func (p *preprocessor) directive(line []token.Token) (unread bool) {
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

func (p *preprocessor) defineOrUndefine(define bool, rest []token.Token) {
	name := rest[0].Text
	if p.active() && define && len(rest) == 1 {
		p.spotIncludeGuard(name)
	}
	doubt := p.enclosing()
	if doubt != nil || p.active() {
		p.doubt(name, doubt)
	}
	switch {
	case !p.active():
		if doubt != nil && reachesOut(rest) {
			p.otherBodies[name] = slices.Clone(rest[1:])
		}
	case define:
		p.define(slices.Clone(rest))
	default:
		delete(p.macros, name)
		p.undefined[name] = true
	}
}
