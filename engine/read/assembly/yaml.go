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

// yamlDecoder walks the tree of one block.
type yamlDecoder struct {
	*reader
	block *metadataBlock
}

// decode reads a whole document, or an excerpt: a list of kernels, one kernel, or a list of arguments.
func (d yamlDecoder) decode() (document stated.Document, parts []*partialKernel) {
	var tree yaml.Node
	if err := yaml.Unmarshal(d.block.yaml, &tree); err != nil {
		d.failSyntax(err)
	}
	if len(tree.Content) == 0 {
		return document, nil
	}
	switch root := tree.Content[0]; {
	case root.Kind == yaml.SequenceNode && len(root.Content) > 0 && isArgument(root.Content[0]):
		parts = []*partialKernel{{Kernel: stated.Kernel{Span: d.span(root), Metadata: &stated.Metadata{Arguments: d.arguments(root)}}}}
	case root.Kind == yaml.SequenceNode:
		// Other YAML has lists of dotted keys too, as the metadata for amdpal does.
		root.Content = slices.DeleteFunc(root.Content, func(node *yaml.Node) bool { return !isKernel(node) })
		parts = d.kernels(root)
	case child(root, stated.ArgumentsKey) != nil:
		parts = []*partialKernel{d.kernel(root)}
	case d.expect(root, yaml.MappingNode, "the metadata must be a map of keys"):
		document, parts = readDocument(root), d.kernels(child(root, stated.KernelsKey))
	}
	return document, parts
}

func (d yamlDecoder) failSyntax(err error) {
	message, mark := err.Error(), yaml.Mark{}
	if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
		message, mark = fault.Message, fault.Mark
	}
	d.fail(&yaml.Node{Line: mark.Line, Column: mark.Column},
		diag.Errorf(diag.BadMetadata, "the metadata is not valid YAML: %s", message).Try("Check the indentation, and that nothing is cut off."))
}

func (d yamlDecoder) span(node *yaml.Node) diag.Span {
	line := d.block.lines[min(max(node.Line, 1), len(d.block.lines))-1]
	return diag.Span{Line: line, Column: node.Column, Length: utf8.RuneCountInString(node.Value)}
}

func (d yamlDecoder) fail(node *yaml.Node, fault *diag.Diagnostic) { diag.Fail(fault.At(d.span(node))) }

// expect refuses a node of another kind, and reports whether it holds anything. One that is missing or empty is no fault.
func (d yamlDecoder) expect(node *yaml.Node, kind yaml.Kind, complaint string, args ...any) bool {
	isEmpty := node == nil || node.Kind == yaml.ScalarNode && node.Value == ""
	if !isEmpty && node.Kind != kind {
		d.fail(node, diag.Errorf(diag.BadMetadata, complaint, args...))
	}
	return !isEmpty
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

func readDocument(root *yaml.Node) stated.Document {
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

func (d yamlDecoder) kernels(list *yaml.Node) []*partialKernel {
	if !d.expect(list, yaml.SequenceNode, "`%s` must be a list", stated.KernelsKey) {
		return nil
	}
	d.blocks.spend(len(list.Content), d.span(list))
	var parts []*partialKernel
	for _, node := range list.Content {
		if d.expect(node, yaml.MappingNode, "a kernel must be a map of keys") {
			parts = append(parts, d.kernel(node))
		}
	}
	return parts
}

func (d yamlDecoder) kernel(node *yaml.Node) *partialKernel {
	metadata := &stated.Metadata{Arguments: d.arguments(child(node, stated.ArgumentsKey))}
	return &partialKernel{Kernel: stated.Kernel{Span: d.readKeys(node, metadata.Keys()), Metadata: metadata}}
}

func (d yamlDecoder) arguments(list *yaml.Node) []stated.Argument {
	if !d.expect(list, yaml.SequenceNode, "`%s` must be a list", stated.ArgumentsKey) {
		return nil
	}
	if len(list.Content) > stated.MaxArguments {
		d.fail(list, stated.TooManyArguments())
	}
	arguments := make([]stated.Argument, len(list.Content))
	for i, node := range list.Content {
		arguments[i].Span = d.span(node)
		if d.expect(node, yaml.MappingNode, "an argument must be a map of keys") {
			arguments[i].Span = d.readKeys(node, arguments[i].Keys())
		}
	}
	return arguments
}

// readKeys fills in the keys' fields, and gives the place of the name or else of the first key.
func (d yamlDecoder) readKeys(node *yaml.Node, keys []stated.Key) diag.Span {
	place := node
	for i := 0; i+1 < len(node.Content); i += 2 {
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
		d.readValue(key.Value, value, field)
		if key.Value == stated.NameKey && value.Value != "" {
			place = value
		}
	}
	return d.span(place)
}

func (d yamlDecoder) readValue(key string, node *yaml.Node, field any) {
	if list, isList := field.(*[]int); isList {
		*list = d.numbers(key, node)
		return
	}
	if field == nil || !d.expect(node, yaml.ScalarNode, "`%s` must be a single value", key) {
		return
	}
	switch field := field.(type) {
	case *string:
		*field = node.Value
	case *bool:
		*field = strings.EqualFold(node.Value, "true") || node.Value == "1"
	case *stated.Value:
		*field = d.number(key, node)
	}
}

func (d yamlDecoder) number(key string, node *yaml.Node) stated.Value {
	result := d.symbols.evaluate(node.Value)
	if _, fault := stated.MetadataNumber(key, result.n); fault != nil {
		d.fail(node, fault)
	}
	return result.stated(d.span(node).Line)
}

// numbers gives a list only if all of it is known.
func (d yamlDecoder) numbers(key string, list *yaml.Node) []int {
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
