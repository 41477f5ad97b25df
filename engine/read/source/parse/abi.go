package parse

import "kernmap/engine/read/source/ctype"

func (p *parser) builtin(name string) *ctype.Type {
	return ctype.Builtin(name, p.file.Language, p.file.ABI)
}

// writtenBuiltin is builtin for keywords that end at the cursor. Behind a pointer, a size does not matter.
func (p *parser) writtenBuiltin(name string) *ctype.Type {
	t := p.builtin(name)
	if t != nil && t.DependsOnABI() && !p.Is("*") {
		p.file.DependsOnABI = true
	}
	return t
}

// noteABIOfTags looks for a record or an enum that the two ABIs lay out differently.
func (p *parser) noteABIOfTags() {
	for tag := range p.members {
		p.file.DependsOnABI = p.file.DependsOnABI || tag.DependsOnABI
	}
}
