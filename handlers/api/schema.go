package api

import (
	"cmp"
	"encoding"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
)

// schemas writes JSON Schema for Go types, by the rules of encoding/json.
type schemas struct{ named map[string]object }

func newSchemas() *schemas { return &schemas{named: map[string]object{}} }

// of describes a value that is not nil.
func (s *schemas) of(t reflect.Type) object {
	switch pointer := reflect.PointerTo(t); {
	case pointer.Implements(reflect.TypeFor[json.Marshaler]()), t.Kind() == reflect.Interface:
		return object{}
	case pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()), t == reflect.TypeFor[[]byte]():
		return object{"type": "string"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.of(t.Elem())
	case reflect.Struct:
		return s.ofStruct(t)
	case reflect.Slice, reflect.Array:
		return object{"type": "array", "items": s.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": s.of(t.Elem())}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	}
	return object{"type": "integer"}
}

func (s *schemas) ofStruct(t reflect.Type) object {
	schema := object{"type": "object", "properties": object{}, "required": []string{}}
	if t.Name() == "" {
		s.addFields(schema, t)
		return schema
	}
	name := path.Base(t.PkgPath()) + "." + t.Name()
	if s.named[name] == nil {
		s.named[name] = schema // before the fields, which may refer to it
		s.addFields(schema, t)
	}
	return object{"$ref": "#/components/schemas/" + name}
}

func (s *schemas) addFields(schema object, t reflect.Type) {
	properties := schema["properties"].(object)
	var embedded []reflect.Type
	for field := range t.Fields() {
		name, flags, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		if field.Anonymous && name == "" && inner.Kind() == reflect.Struct {
			embedded = append(embedded, inner)
			continue
		}
		name = cmp.Or(name, field.Name)
		if name == "-" || !field.IsExported() || properties[name] != nil {
			continue
		}
		property := s.of(field.Type)
		if slices.Contains(strings.Split(flags, ","), "string") {
			property = object{"type": "string"}
		}
		if !strings.Contains(flags, "omit") {
			schema["required"] = append(schema["required"].([]string), name)
			if kind := field.Type.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
				property = object{"anyOf": []object{property, {"type": "null"}}}
			}
		}
		properties[name] = property
	}
	// They come last, since an outer field hides an embedded one of its name.
	for _, inner := range embedded {
		s.addFields(schema, inner)
	}
}
