package preprocess

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/token"
)

// The limits on headers. One that would pass them is left unread.
const (
	// MaxIncluded bounds the bytes of all headers, each as often as it is read.
	MaxIncluded = 8 << 20
	// inclusionCost is what each #include counts for besides, so that small headers cannot multiply.
	inclusionCost = 256
)

const pastLimits = "is past the reader's limits"

// Header is a file that an #include can name. Its text never changes, so readings can share it.
type Header struct {
	*token.File
	// Path is where the Finder has it.
	Path string
	// guard is the macro of an include guard, and once says that the file has a #pragma once.
	guard string
	once  bool
}

// Finder gives a text its headers.
type Finder interface {
	// Find gives the header that an #include in a file means, or else why none is read. A nil from is the text itself.
	// It gives neither for a header that is built in.
	Find(name string, quoted bool, from *Header) (found *Header, whyNot string)
	// Own is the path of the text itself.
	Own() string
}

// Unread is an #include that could not be followed.
type Unread struct {
	Name string
	// Why completes a sentence that starts with the name.
	Why    string
	At     diag.Span
	Quoted bool
}

// NewHeader prepares a file.
func NewHeader(path, name, text string) *Header {
	h := &Header{File: token.NewFile(name, text), Path: path}
	h.guard, h.once = protection(text)
	return h
}

// protection finds what keeps a file from being read twice. A guard that holds nothing else sets a default instead.
func protection(text string) (guard string, once bool) {
	var head []string
	depth, outside := 0, 0
	s := token.NewScanner(text)
	for t := s.Next(); t.Kind != token.End; t = s.Next() {
		if !t.First {
			continue
		}
		line := ""
		if t.Text == "#" {
			line = restOfLine(*s)
		}
		if line == "pragma once" {
			return "", true
		}
		if len(head) < 3 {
			head = append(head, line)
		}
		if depth == 0 || depth == 1 && strings.HasPrefix(line, "el") {
			outside++
		}
		if strings.HasPrefix(line, "if") {
			depth++
		} else if strings.HasPrefix(line, "endif") {
			depth--
		}
	}
	if len(head) < 3 || outside != 1 || head[2] == "endif" {
		return "", false
	}
	guard = strings.TrimSuffix(strings.TrimPrefix(head[1], "define "), " 1")
	if !slices.Contains([]string{"ifndef " + guard, "if ! defined " + guard, "if ! defined ( " + guard + " )"}, head[0]) {
		return "", false
	}
	return guard, false
}

// restOfLine spells the first few tokens of a directive, with a space between each two.
func restOfLine(s token.Scanner) string {
	const most = 7
	words := make([]string, 0, most)
	for t := s.Next(); !t.First && len(words) < most; t = s.Next() {
		words = append(words, t.Text)
	}
	return strings.Join(words, " ")
}

// including is the state of the #includes.
type including struct {
	// files are the headers that are being read, innermost last.
	files []openHeader
	// skimmed holds the paths that were gone through as a skipped branch.
	skimmed       map[string]bool
	includedBytes int
	// stopped says that the environment wants no more read.
	stopped bool
}

// openHeader is a header, with what to go on with at its end.
type openHeader struct {
	*Header
	scanner      *token.Scanner
	ahead        token.Token
	conditionals int
}

// startIncluding notes the text's own file, which a header may include again, and opens the forced headers.
func (p *preprocessor) startIncluding() {
	p.Entered, p.skimmed = map[string]bool{p.environment.Headers.Own(): true}, map[string]bool{}
	// The last is opened first, so that it is read last.
	for _, name := range slices.Backward(p.environment.Forced) {
		if h, whyNot := p.environment.Headers.Find(name, true, nil); h != nil && p.includedBytes+len(h.Text) <= MaxIncluded {
			p.enterHeader(h, token.Token{})
		} else if h != nil || whyNot != "" {
			p.noteUnseen(name, diag.Span{})
			p.noteUnread(Unread{Name: name, Why: cmp.Or(whyNot, pastLimits)})
		}
	}
}

// follow starts on the header of an #include, and reports whether its text is accounted for.
// In a branch that other macros would select, the header is gone through as a part of that branch.
func (p *preprocessor) follow(line []token.Token) bool {
	if !p.active() && p.enclosing() == nil {
		return true
	}
	if p.environment.Headers == nil || len(line) < 2 {
		return false
	}
	directive := line[1]
	directive.Stop = line[len(line)-1].Stop
	name, h, whyNot := p.findHeader(line[1:])
	switch {
	case line[0].Text == "include_next":
		h, whyNot = nil, "is named by #include_next, which is not followed"
	case h == nil:
	case p.isSpent(h):
		return true
	case len(p.files) >= token.MaxNesting, p.includedBytes+len(h.Text) > MaxIncluded, slices.Contains(p.environment.LeaveOut, p.Places.Line(directive)):
		h, whyNot = nil, pastLimits
	}
	if h != nil {
		p.enterHeader(h, directive)
	} else if whyNot != "" && !isStandardHeader(name) {
		p.noteUnread(Unread{name, whyNot, p.Places.Span(directive), line[1].Text != "<"})
	}
	return h != nil
}

func (p *preprocessor) noteUnread(u Unread) {
	const most = 64
	if !p.active() {
		p.enclosing().SkipsHeader = true
	} else if len(p.Unfollowed) < most && !slices.ContainsFunc(p.Unfollowed, func(known Unread) bool { return known.Name == u.Name }) {
		p.Unfollowed = append(p.Unfollowed, u)
	}
}

// findHeader takes what follows an #include.
func (p *preprocessor) findHeader(operand []token.Token) (name string, h *Header, whyNot string) {
	var doubt *Assumption
	if operand[0].Kind == token.Word {
		operand, doubt = p.expandApart(operand)
	}
	spelled := token.Join(operand)
	if doubt != nil {
		return spelled, nil, "is chosen by a macro that is not settled"
	}
	name = strings.Trim(spelled, `"<> `)
	h, whyNot = p.environment.Headers.Find(name, !strings.HasPrefix(spelled, "<"), p.file().Header)
	return name, h, whyNot
}

// file gives the header that is being read, and the zero value in the text itself.
func (p *preprocessor) file() openHeader {
	if len(p.files) == 0 {
		return openHeader{}
	}
	return p.files[len(p.files)-1]
}

// isSpent reports whether a header has nothing more to add.
func (p *preprocessor) isSpent(h *Header) bool {
	switch {
	case !p.active():
		return p.skimmed[h.Path] || p.isReadForGood(h)
	case h.once:
		return p.Entered[h.Path]
	}
	return p.symbols[h.guard].macro != nil
}

// isReadForGood reports whether a header has been read, and protects itself from being read again.
func (p *preprocessor) isReadForGood(h *Header) bool {
	return p.Entered[h.Path] && (h.once || h.guard != "")
}

func (p *preprocessor) enterHeader(h *Header, directive token.Token) {
	if !p.Entered[h.Path] && !p.skimmed[h.Path] {
		p.Headers = append(p.Headers, h)
	}
	if p.active() {
		p.Entered[h.Path] = true
	} else {
		p.skimmed[h.Path] = true
	}
	if h.guard != "" {
		// No build defines a guard, so its absence is no assumption.
		p.set(h.guard, symbol{macro: p.symbols[h.guard].macro, isAbsent: true})
	}
	if stopsAt := p.environment.StopsAt; stopsAt != nil && stopsAt(h) {
		p.stopped = true
		return
	}
	p.includedBytes += len(h.Text) + inclusionCost
	p.files = append(p.files, openHeader{h, p.scanner, p.ahead, len(p.conditionals)})
	p.scanner = p.Places.Include(h.File, directive)
	p.ahead = p.scanner.Next()
}

// leaveHeader closes what a header left open, so that its mistakes end with it.
func (p *preprocessor) leaveHeader() {
	p.noteOpenComment()
	for p.hasOpenConditional() {
		p.close()
	}
	last := len(p.files) - 1
	p.scanner, p.ahead, p.files = p.files[last].scanner, p.files[last].ahead, p.files[:last]
}

// hasOpenConditional reports whether the current file has one.
func (p *preprocessor) hasOpenConditional() bool {
	return len(p.conditionals) > max(1, p.file().conditionals)
}

// dropSkimmed forgets the skipped copy of each header that was read after all. It would be its own rival.
func (p *preprocessor) dropSkimmed() {
	p.Skipped = slices.DeleteFunc(p.Skipped, func(b Branch) bool { return b.skimmed && p.isReadForGood(b.header) })
}

// isSkimming reports whether the current header was included by a skipped branch.
func (p *preprocessor) isSkimming() bool {
	outer := p.file().conditionals
	return outer > 0 && !p.conditionals[outer-1].active
}

// hasInclude answers __has_include where the header is there. One that is not may still be on the compiler's own path.
func (p *preprocessor) hasInclude(operand []token.Token) bool {
	if p.environment.Headers == nil || len(operand) == 0 {
		return false
	}
	_, h, _ := p.findHeader(operand)
	return h != nil
}
