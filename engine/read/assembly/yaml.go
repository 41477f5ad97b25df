package assembly

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
)

// yamlDecoder walks the tree of one block, and keeps the first fault.
type yamlDecoder struct {
	lines   []int
	symbols symbols
	blocks  *allowance
	fault   *diag.Diagnostic
}

// decodeYAML reads a whole document, or an excerpt: a list of kernels, one kernel, or a list of arguments.
func (r *reader) decodeYAML(block *metadataBlock) (document stated.Document, parts []*partialKernel, err error) {
	d := &yamlDecoder{symbols: r.symbols, blocks: &r.blocks}
	var batched []*partialKernel
	for _, batch := range block.takeBatches() {
		batched = append(batched, d.kernels(d.parse(batch))...)
	}
	switch root := d.parse(block); {
	case root == nil:
	case root.Kind == yaml.SequenceNode && len(root.Content) > 0 && isArgument(root.Content[0]):
		parts = []*partialKernel{{Kernel: stated.Kernel{Span: d.span(root), Metadata: &stated.Metadata{Arguments: d.arguments(root)}}}}
	case root.Kind == yaml.SequenceNode:
		// Other YAML has lists of dotted keys too, as the metadata for amdpal does.
		root.Content = slices.DeleteFunc(root.Content, func(node *yaml.Node) bool { return !isKernel(node) })
		parts = d.kernels(root)
	case child(root, stated.ArgumentsKey) != nil:
		parts = []*partialKernel{d.kernel(root)}
	case d.expect(root, yaml.MappingNode, "the metadata"):
		document, parts = d.document(root), d.kernels(child(root, stated.KernelsKey))
	}
	if d.fault != nil {
		return document, nil, d.fault
	}
	return document, append(batched, parts...), nil
}

// parse gives the root of a block, or nil.
func (d *yamlDecoder) parse(block *metadataBlock) *yaml.Node {
	if d.fault != nil {
		return nil
	}
	d.lines = block.lines
	var tree yaml.Node
	if err := yaml.Unmarshal(block.yaml, &tree); err != nil {
		d.fault = d.syntaxError(err)
	}
	if d.fault != nil || len(tree.Content) == 0 {
		return nil
	}
	return tree.Content[0]
}

func (d *yamlDecoder) syntaxError(err error) *diag.Diagnostic {
	message, mark := err.Error(), yaml.Mark{}
	if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
		message, mark = fault.Message, fault.Mark
	}
	return diag.Errorf(diag.BadMetadata, "the metadata is not valid YAML: %s", message).
		At(d.span(&yaml.Node{Line: mark.Line, Column: mark.Column})).Try("Check the indentation, and that nothing is cut off.")
}

func (d *yamlDecoder) span(node *yaml.Node) diag.Span {
	line := d.lines[min(max(node.Line, 1), len(d.lines))-1]
	return diag.Span{Line: line, Column: node.Column, Length: utf8.RuneCountInString(node.Value)}
}

func (d *yamlDecoder) fail(node *yaml.Node, fault *diag.Diagnostic) {
	if d.fault == nil && fault != nil {
		d.fault = fault.At(d.span(node))
	}
}

// expect reports whether the node is of that kind. One that is missing or empty is no fault.
func (d *yamlDecoder) expect(node *yaml.Node, kind yaml.Kind, what string) bool {
	if node == nil || node.Kind == yaml.ScalarNode && node.Value == "" {
		return false
	}
	if node.Kind != kind {
		subject, want := "`%s`", "a single value"
		switch kind {
		case yaml.MappingNode:
			subject, want = "%s", "a map of keys" // a map is named in words, and all else by its key
		case yaml.SequenceNode:
			want = "a list"
		}
		d.fail(node, diag.Errorf(diag.BadMetadata, subject+" must be %s", what, want))
	}
	return node.Kind == kind
}

func child(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}

func isKernel(node *yaml.Node) bool {
	return child(node, stated.ArgumentsKey) != nil || child(node, ".kernarg_segment_size") != nil
}

func isArgument(node *yaml.Node) bool {
	return child(node, ".offset") != nil || child(node, ".value_kind") != nil
}

func (d *yamlDecoder) document(root *yaml.Node) stated.Document {
	var document stated.Document
	if triple := child(root, stated.TargetKey); triple != nil {
		document.TargetID = stated.TargetID(triple.Value)
	}
	if version := child(root, stated.VersionKey); version != nil && len(version.Content) == len(document.Version) {
		for i, part := range version.Content {
			if n, err := strconv.ParseUint(part.Value, 10, 8); err == nil {
				document.Version[i] = int(n)
			}
		}
	}
	return document
}

func (d *yamlDecoder) kernels(list *yaml.Node) []*partialKernel {
	if !d.expect(list, yaml.SequenceNode, stated.KernelsKey) {
		return nil
	}
	if err := d.blocks.spend(len(list.Content), d.span(list)); err != nil {
		d.fail(list, diag.From(err))
		return nil
	}
	var parts []*partialKernel
	for _, node := range list.Content {
		if d.expect(node, yaml.MappingNode, "a kernel") {
			parts = append(parts, d.kernel(node))
		}
	}
	return parts
}

func (d *yamlDecoder) kernel(node *yaml.Node) *partialKernel {
	metadata := &stated.Metadata{Arguments: d.arguments(child(node, stated.ArgumentsKey))}
	return &partialKernel{Kernel: stated.Kernel{Span: d.readKeys(node, metadata.Keys()), Metadata: metadata}}
}

func (d *yamlDecoder) arguments(list *yaml.Node) []stated.Argument {
	if !d.expect(list, yaml.SequenceNode, stated.ArgumentsKey) {
		return nil
	}
	if len(list.Content) > stated.MaxArguments {
		d.fail(list, stated.TooManyArguments())
		return nil
	}
	arguments := make([]stated.Argument, len(list.Content))
	for i, node := range list.Content {
		arguments[i].Span = d.span(node)
		if d.expect(node, yaml.MappingNode, "an argument") {
			arguments[i].Span = d.readKeys(node, arguments[i].Keys())
		}
	}
	return arguments
}

// readKeys fills in the keys' fields, and gives the place of the name or else of the first key.
func (d *yamlDecoder) readKeys(node *yaml.Node, keys []stated.Key) diag.Span {
	place := node
	for i := 0; i+1 < len(node.Content) && d.fault == nil; i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if i == 0 {
			place = key
		}
		field := stated.FindKey(keys, key.Value).Field
		if field == nil && key.Value != stated.ArgumentsKey {
			continue
		}
		if first := child(node, key.Value); first != value {
			d.fail(key, diag.Errorf(diag.BadMetadata, "`%s` is given twice, first on line %d", key.Value, d.span(first).Line).
				Try("A new entry starts with a dash."))
		}
		if list, ok := field.(*[]int); ok {
			*list = d.numbers(key.Value, value)
		} else if field != nil && d.expect(value, yaml.ScalarNode, key.Value) {
			d.readScalar(key.Value, value, field)
			if key.Value == stated.NameKey {
				place = value
			}
		}
	}
	return d.span(place)
}

func (d *yamlDecoder) readScalar(key string, node *yaml.Node, field any) {
	switch field := field.(type) {
	case *string:
		*field = node.Value
	case *bool:
		*field = strings.EqualFold(node.Value, "true") || node.Value == "1"
	case *stated.Value:
		*field = d.number(key, node)
	}
}

func (d *yamlDecoder) number(key string, node *yaml.Node) stated.Value {
	result := d.symbols.evaluate(node.Value)
	if result.known() {
		_, fault := stated.MetadataNumber(key, result.n)
		d.fail(node, fault)
	}
	return result.stated(d.span(node).Line)
}

// numbers gives a list only if all of it is known.
func (d *yamlDecoder) numbers(key string, list *yaml.Node) []int {
	var numbers []int
	for _, node := range list.Content {
		number := d.number(key, node)
		if !number.Known {
			return nil
		}
		numbers = append(numbers, number.N)
	}
	return numbers
}
