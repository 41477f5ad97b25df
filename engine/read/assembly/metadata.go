package assembly

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
)

// metadataBlock collects the lines of one YAML document.
type metadataBlock struct {
	start statement
	// bare says that no .amdgpu_metadata opened it, so that it ends where the YAML does.
	bare      bool
	condition string
	branches  int
	yaml      []byte
	// lines holds the text's number of each line of yaml.
	lines []int
}

func startsBareMetadata(s statement) bool {
	if s.word == "" {
		item, isItem := strings.CutPrefix(s.rest, "- ")
		return isItem && isKey(parseStatement(strings.TrimLeft(item, "{ "), 0, 0), ".")
	}
	return isKey(s, "amdhsa.") || isKey(s, stated.ArgumentsKey)
}

func isKey(s statement, prefix string) bool {
	return strings.HasPrefix(s.word, prefix) && strings.HasPrefix(s.rest, ":")
}

func (r *reader) openMetadata(s statement, bare bool) {
	r.metadata = &metadataBlock{start: s, bare: bare, condition: asSymbol(r.branch().dependsOn), branches: len(r.branches)}
	if bare {
		r.metadata.add(s)
	}
	r.computed = r.computed || len(r.branches) > 1
	r.effects++
}

// add turns tabs into spaces: LLVM's YAML parser takes them as indentation, and no other does.
func (b *metadataBlock) add(s statement) {
	b.yaml = append(append(b.yaml, strings.ReplaceAll(s.text, "\t", " ")...), '\n')
	b.lines = append(b.lines, s.line)
}

// metadataLine reports whether the statement belongs to the open block.
func (r *reader) metadataLine(s statement, src *source) bool {
	block := r.metadata
	isMarker := s.word == "" && s.rest == "---"
	switch {
	case s.word == ".end_amdgpu_metadata" || block.bare && s.isGap():
		r.closeMetadata()
	case block.bare && (isMarker || !block.continuesBare(s)):
		r.closeMetadata()
		return false
	case isMarker:
	case s.isGap():
		ahead := *src
		if next, ok := ahead.next(); ok && next.word != ".end_amdgpu_metadata" {
			s.fail(diag.Errorf(diag.CutShort, "lines of the metadata are left out here, or it has no `.end_amdgpu_metadata`").
				Try("Give the whole block; for a diff, use `git diff -U9999`."))
		}
	case r.undecidedSince(block.branches) != "" || s.word == "#include":
		s.fail(diag.Errorf(diag.UndecidedMetadata, "this part of the metadata depends on %s, which the text does not decide",
			cmp.Or(r.branch().dependsOn, s.rest)).Try("Define it, or run the preprocessor first."))
	default:
		block.add(s)
	}
	return true
}

func (b *metadataBlock) continuesBare(s statement) bool {
	if s.indent != b.start.indent {
		return s.indent > b.start.indent
	}
	if s.word == "" {
		return strings.HasPrefix(s.rest, "-") || strings.HasPrefix(s.rest, "]")
	}
	return b.start.word != "" && strings.Contains(s.word, ".") && isKey(s, "")
}

func (r *reader) closeMetadata() {
	block, u := r.metadata, r.unit()
	r.metadata = nil
	if r.code != nil {
		// Of the metadata, the second pass needs only that the unit has some.
		u.parts = append(u.parts, &partialKernel{})
		return
	}
	r.blocks.spend(1, block.start.span())
	r.values.spend(mostValues(block.yaml), block.start.span())
	document, parts := yamlDecoder{r, block}.decode()
	if len(parts) == 0 && block.bare {
		// An excerpt that starts among the kernels ends, by its indentation, before the keys of the whole.
		for i := len(u.parts) - 1; i >= 0 && u.parts[i].awaitsDocument; i-- {
			u.parts[i].Metadata.Document, u.parts[i].awaitsDocument = document, false
		}
	}
	for _, part := range parts {
		// Compiler Explorer shows assembly with its symbols demangled.
		for _, demangled := range []string{" [clone .kd]", " (.kd)"} {
			part.Metadata.Symbol = strings.Replace(part.Metadata.Symbol, demangled, stated.DescriptorSuffix, 1)
		}
		part.Symbol, part.Condition = part.Metadata.DescriptorSymbol(), block.condition
		part.Metadata.Document, part.awaitsDocument = document, document == stated.Document{}
	}
	u.parts = append(u.parts, parts...)
}
