package parse

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// This file looks for the signs that a word is a macro of a header which is not read.

func (p *parser) unknownWord(word token.Token, taken, advice string) *preprocess.Assumption {
	return &preprocess.Assumption{Macro: word.Text, At: p.Places.Span(word), Taken: taken, Advice: advice}
}

// doubtMacro notes a word that reads well as it stands, but that the text's own headers may define.
func (p *parser) doubtMacro(word token.Token, role string) {
	if p.file.Header != "" && p.inText() {
		p.declaration.assume(p.unknownWord(word, "it is "+role+", and no macro of a header such as "+ctype.Abbreviate(p.file.Header),
			"If it is a macro, paste its definition, or define it: "+ctype.Abbreviate(word.Text)+"=…"))
	}
}

// doubtMethodQualifier looks at the words up to a member function's parameters. An undefined one at their start,
// unless it is the return type, is most often a qualifier such as HOST_DEVICE, but it could declare members.
func (p *parser) doubtMethodQualifier(words []token.Token, name token.Token) {
	if len(words) < 2 || words[0].Kind != token.Word || words[0] == name {
		return
	}
	first, next := words[0], words[1]
	// In the first three cases it is the return type.
	switch {
	case next.Kind != token.Word && !next.Is("~", "["):
	case next == name && !name.Is(p.scope.class.Text, "operator"):
	case next.Is("const") && !first.LooksLikeMacro():
	case !p.isKeyword(first.Text) && p.lookUp(first.Text, false) == nil:
		macro := ctype.Abbreviate(first.Text)
		p.declaration.assume(p.unknownWord(first, "it declares no member",
			"If your build defines it, define it "+p.file.HowToDefine(macro)+". If it only qualifies a function, define it as nothing: "+macro+"="))
	}
}

// doubtParameterNames looks for the WIDE of "unsigned WIDE". A word that the body uses as a value is a name.
func (p *parser) doubtParameterNames(k *Kernel) {
	if p.file.Header == "" {
		return
	}
	var values map[string]bool
	for _, parameter := range k.Parameters {
		name := parameter.Name
		if !name.LooksLikeMacro() && !strings.HasSuffix(name.Text, "_t") {
			continue
		}
		if values == nil {
			values = p.valuesIn(k.Body)
		}
		// Without a body, only a type that another word could lengthen is a sign.
		lengthens := parameter.Type.Kind == ctype.Scalar && parameter.Type.IsInteger() && parameter.Type.Alias == ""
		if !values[name.Text] && (k.Whole || lengthens) {
			p.doubtMacro(name, "a parameter's name")
		}
	}
}

func (p *parser) valuesIn(body Range) map[string]bool {
	p.charge((body.Stop - body.Start) / 16)
	values := map[string]bool{}
	for at := body.Start + 1; at < body.Stop-1; at++ {
		before, after := p.Tokens[at-1].Text, p.Tokens[at+1]
		followsCallee := at > 1 && p.Tokens[at-2].Kind == token.Word && p.Tokens[at-2].Text != "sizeof"
		mayBeCast := before == "(" && after.Text == ")" && !followsCallee
		if after.Kind != token.Word && !p.isTypeKeyword(before) && !mayBeCast {
			values[p.Tokens[at].Text] = true
		}
	}
	return values
}

// doubtPointee looks for the LDS_FLOAT of "LDS_FLOAT* p", which may hold an address space or further declarations.
func (p *parser) doubtPointee(s *specifiers) {
	if word := s.undefined; word.LooksLikeMacro() && word.Text == strings.ToUpper(word.Text) && !s.typ.HasSpace {
		p.doubtMacro(s.undefined, "a type")
	}
}

// doubtTagWords looks for the PACKED of "typedef struct PACKED {…} S" and of a member "struct {…} PACKED".
func (p *parser) doubtTagWords(s *specifiers, d *declarator) {
	if s.defined == nil {
		return
	}
	if !s.typedef && d.name.LooksLikeMacro() {
		p.doubtMacro(d.name, "a member's name")
	}
	tag := token.Token{Kind: token.Word, Text: s.defined.Text, Extent: d.name.Extent}
	if tag.LooksLikeMacro() && !namesAgree(tag.Text, d.name.Text) {
		p.doubtMacro(tag, "the name of the "+s.defined.Keyword)
	}
}

// namesAgree recognises a tag and its typedef, such as _POINT and point_t.
func namesAgree(tag, name string) bool {
	const shortest = 3
	tag, name = strings.ToLower(strings.Trim(tag, "_")), strings.TrimSuffix(strings.ToLower(strings.Trim(name, "_")), "_t")
	overlap := strings.Contains(tag, name) || strings.Contains(name, tag)
	return tag == name || overlap && len(name) >= shortest
}

// noteLoneMacro looks at a word that starts a declaration, for a PACK_BEGIN or a PRAGMA(pack(1)) that stands by itself.
func (p *parser) noteLoneMacro() {
	defer p.rewind(p.At)
	start := p.At
	word := p.Next()
	p.skipArguments()
	use := p.Tokens[start:p.At]
	takesMore := slices.ContainsFunc(use[1:], func(t token.Token) bool {
		if t.Kind == token.String {
			return !strings.HasPrefix(t.Text, `"pack`)
		}
		return t.Kind == token.Word && !t.Is("pack", "push", "pop")
	})
	if takesMore || hasPart(word, "NAMESPACE", "_NS", "EXTERN", "DECLS", "WARN", "DIAG") {
		return
	}
	hint := preprocess.Hint(token.Join(use))
	alone := p.Is(";") || p.Peek().First || p.Done()
	beforeType := len(use) == 1 && (p.atTagKeyword() || p.Is(";", "typedef"))
	suggestsRegion := hint.Switches() || beforeType
	isSign := alone || hint.Switches()
	if !hint.Packs {
		isSign = alone && p.inNamespace() && suggestsRegion
	}
	if isSign {
		advice := "Paste its definition. If it packs nothing, define it as nothing: " + ctype.Abbreviate(word.Text) + "="
		p.file.PackSigns = append(p.file.PackSigns, preprocess.PackSign{
			Before: p.At, Closes: hint.Closes, Vague: !hint.Packs, Assumption: p.unknownWord(word, "it holds no #pragma pack", advice),
		})
	}
}

func hasPart(word token.Token, parts ...string) bool {
	return lex.HasAny(strings.ToUpper(word.Text), parts...)
}

// doubtPacking marks the records that follow a sign of packing, or that come before an end of it which nothing began.
func (f *File) doubtPacking() {
	slices.SortStableFunc(f.PackSigns, func(a, b preprocess.PackSign) int { return cmp.Compare(a.Before, b.Before) })
	records := slices.DeleteFunc(slices.Clone(f.declarations), func(d *Declaration) bool { return !d.unpacked })
	var open []preprocess.PackSign
	for _, sign := range append(f.PackSigns, preprocess.PackSign{Before: len(f.Tokens) + 1}) {
		var cause *preprocess.Assumption
		last := len(open) - 1
		switch {
		case last >= 0:
			cause = open[last].Assumption
		case sign.Closes && !sign.Vague:
			cause = sign.Assumption
		case sign.Closes:
			continue
		}
		for ; len(records) > 0 && records[0].Start < sign.Before; records = records[1:] {
			if cause != nil {
				records[0].assume(cause)
			}
		}
		if !sign.Closes {
			open = append(open, sign)
		} else if last >= 0 && (open[last].Vague || !sign.Vague) {
			open = open[:last]
		}
	}
}
