package preprocess

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/token"
)

// packing is the state of #pragma pack.
type packing struct {
	pack   uint8
	pushed []pushedPack
	// packDoubt is behind any #pragma pack so far that stands in an assumed branch.
	packDoubt *Assumption
}

type pushedPack struct {
	label string
	pack  uint8
}

func (p *preprocessor) pragmaOperator(in *input) {
	p.expandNext(in)
	text := p.expandNext(in)
	p.expandNext(in)
	p.pragma(token.Scan(strings.Trim(text.Text, `"`)), p.Places.Span(text))
}

func (p *preprocessor) pragma(line []token.Token, at diag.Span) {
	if len(line) < 2 {
		return
	}
	// Of the attributes that "#pragma clang attribute" can apply, only ms_struct moves a member.
	isMSStruct := line[1].Is("attribute") && token.Holds(line, "ms_struct", "__ms_struct__")
	switch name := line[0]; {
	case name.Is("push_macro", "pop_macro") && len(line) > 2 && strings.Trim(line[2].Text, `"`) != "":
		p.saveOrRestore(name.Is("push_macro"), strings.Trim(line[2].Text, `"`))
		return
	case !name.Is("pack", "options", "align", "ms_struct") && !isMSStruct:
		return
	case !p.active():
	case name.Is("pack") && !line[1].Is("(") && line[1].Kind != token.Word:
		// clang ignores it without its brackets.
	case name.Is("pack"):
		words := slices.DeleteFunc(p.appendExpanded(nil, line[1:]), func(t token.Token) bool { return t.Kind == token.Punctuation })
		if p.endsUnseenPack(words) {
			p.addPackSign(true, &Assumption{Macro: "the start of the #pragma pack that ends here", At: at,
				Taken: "nothing was packed", Advice: "Paste the #pragma pack that comes before it, or the header that holds it."})
		}
		p.setPack(words)
	case line[len(line)-1].Is("off", "reset"):
		p.popPack(name)
	default:
		p.pushed, p.pack = append(p.pushed, pushedPack{name.Text, p.pack}), token.UnknownPack
	}
	p.packDoubt = cmp.Or(p.using, p.enclosing(), p.packDoubt)
}

// endsUnseenPack recognises a pack() or a pack(pop) with nothing to undo.
func (p *preprocessor) endsUnseenPack(words []token.Token) bool {
	ends := len(words) == 0 || words[0].Text == "pop"
	isUntouched := p.pack == 0 && len(p.pushed) == 0 && p.packDoubt == nil
	return ends && isUntouched
}

// setPack applies pack(), pack(N), and pack(push or pop, label, N), where label and N may be left out.
func (p *preprocessor) setPack(words []token.Token) {
	if len(words) == 0 {
		p.pack = 0
		return
	}
	var label token.Token
	if len(words) > 1 && words[1].Kind == token.Word {
		label = words[1]
	}
	switch words[0].Text {
	case "push":
		p.pushed = append(p.pushed, pushedPack{label.Text, p.pack})
		if len(words) == 2 && label.LooksLikeMacro() {
			p.pack = token.UnknownPack
		}
	case "pop":
		p.popPack(label)
	case "show":
	default:
		p.pack = token.UnknownPack
	}
	if last := words[len(words)-1]; last.Kind == token.Number || len(words) > 2 {
		n, err := strconv.ParseUint(last.Text, 0, 8)
		p.pack = uint8(n)
		if err != nil || n > 16 || n&(n-1) != 0 {
			p.pack = token.UnknownPack
		}
	}
}

func (p *preprocessor) popPack(label token.Token) {
	for i, pushed := range slices.Backward(p.pushed) {
		if label.Text == "" || pushed.label == label.Text {
			p.pack, p.pushed = pushed.pack, p.pushed[:i]
			return
		}
		p.spend(1, label)
	}
}
