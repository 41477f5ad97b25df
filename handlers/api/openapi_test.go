package api

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"kernmap/engine"
)

// samples has a request that succeeds for every endpoint, but for those whose path has a parameter.
func samples() []sample {
	return []sample{
		{target: "/list?kernel=sc*", body: scaleText},
		{target: "/explain?infer&grid=1000&group=256", body: scaleText + "define void @helper(i32 %n) {\n  ret void\n}\n"},
		{target: "/explain?llvm=19&preload=4", body: scaleText + "define amdgpu_kernel void @refused(%unknown %u) {\n  ret void\n}\n"},

		{target: "/diff", parts: map[string]string{"old": scaleText, "new": strings.Replace(scaleText, "i8 inreg %mode, ", "i64 %n, i8 %mode, ", 1)}},
		{target: "/diff?new-llvm=19&format=markdown", body: scaleText},
		{target: "/diff?new-cpu=gfx900&format=svg", body: scaleText},
		{target: "/markdown", body: scaleText},
		{target: "/svg", body: scaleText},
		{target: "/reorder?pin=0&must-preload=0,1", body: scaleText},
		{target: "/host?lang=rust&hidden", body: scaleText},
		{target: "/lookup?query=s[0:9]", body: scaleText},
		{target: "/decode", parts: map[string]string{"input": scaleText, "dump": "00 10 00 00 12 7f 00 00 01"}},
		{target: "/link", body: scaleText},
		{target: "/short", body: scaleText},
		{method: http.MethodGet, target: "/openapi.json"},
	}
}

// description is the served document, as a client reads it.
type description struct {
	Paths map[string]map[string]struct {
		Parameters []struct{ Name, In string }
		Responses  map[string]struct {
			Content map[string]struct{ Schema *jsonSchema }
		}
	}
	Components struct{ Schemas map[string]*jsonSchema }
}

type jsonSchema struct {
	Ref                         string `json:"$ref"`
	Type                        string
	AnyOf                       []*jsonSchema
	Properties                  map[string]*jsonSchema
	Required                    []string
	Items, AdditionalProperties *jsonSchema
}

func served(t *testing.T, router http.Handler) description {
	return replyOf[description](t, sample{method: http.MethodGet, target: "/openapi.json"}.send(router), http.StatusOK)
}

// check is stricter than JSON Schema: it refuses a key that is not described.
func (d description) check(schema *jsonSchema, value any) error {
	switch {
	case schema == nil:
		return fmt.Errorf("%.40v is not described", value)
	case schema.Ref != "":
		return d.check(d.Components.Schemas[strings.TrimPrefix(schema.Ref, "#/components/schemas/")], value)
	case schema.AnyOf != nil && d.check(schema.AnyOf[1], value) != nil:
		return d.check(schema.AnyOf[0], value)
	case schema.Type == "":
		return nil
	case schema.Type != typeOf(value) && (schema.Type != "number" || typeOf(value) != "integer"):
		return fmt.Errorf("%s where %s is described", typeOf(value), schema.Type)
	}
	items, _ := value.([]any)
	for _, item := range items {
		if err := d.check(schema.Items, item); err != nil {
			return err
		}
	}
	members, _ := value.(map[string]any)
	for _, key := range schema.Required {
		if _, ok := members[key]; !ok {
			return fmt.Errorf("%s is missing", key)
		}
	}
	for key, member := range members {
		inner := schema.Properties[key]
		if inner == nil {
			inner = schema.AdditionalProperties
		}
		if err := d.check(inner, member); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func typeOf(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	}
	return "null"
}

func TestEveryRouteIsDescribedSampledAndDocumented(t *testing.T) {
	router := newRouter(t)
	d, routes := served(t, router), 0
	manual, err := os.ReadFile("../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	_ = chi.Walk(router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes++
		if _, ok := d.Paths[route][strings.ToLower(method)]; !ok {
			t.Errorf("%s %s is not described", method, route)
		}
		sampled := slices.ContainsFunc(samples(), func(s sample) bool { return strings.HasPrefix(Prefix+s.target+"?", route+"?") })
		if !sampled && !strings.Contains(route, "{") {
			t.Errorf("%s has no request in samples()", route)
		}
		if !strings.Contains(string(manual), "`"+method+" "+route+"`") {
			t.Errorf("docs/api.md lacks `%s %s`", method, route)
		}
		return nil
	})
	for _, operations := range d.Paths {
		routes -= len(operations)
	}
	if routes != 0 {
		t.Error("the description has an operation with no route")
	}
}

func TestExplainDescribesEveryOption(t *testing.T) {
	var described, options []string
	for _, p := range served(t, newRouter(t)).Paths[Prefix+"/explain"]["post"].Parameters {
		described = append(described, p.Name)
	}
	for _, option := range engine.AllOptions() {
		options = append(options, option.Name)
	}
	if !slices.Equal(described, options) {
		t.Errorf("described %v, want %v", described, options)
	}
}

func TestRepliesMatchTheDescription(t *testing.T) {
	router := newRouter(t)
	d := served(t, router)
	for _, good := range samples() {
		path, _, _ := strings.Cut(good.target, "?")
		operation := d.Paths[Prefix+path]["post"]
		if good.method != "" {
			operation = d.Paths[Prefix+path][strings.ToLower(good.method)]
		}
		bad := good
		bad.target = path + "?undescribed=1"
		for _, s := range []sample{good, bad} {
			w := s.send(router)
			response, succeeded := operation.Responses[strconv.Itoa(w.Code)]
			if succeeded != (s.target == good.target) {
				t.Errorf("%s: status %d, %.300s", s.target, w.Code, w.Body)
				continue
			}
			if !succeeded {
				response = operation.Responses["default"]
			}
			var value any = w.Body.String()
			media := w.Header().Get("Content-Type")
			if media == "application/json" {
				if err := json.Unmarshal(w.Body.Bytes(), &value); err != nil {
					t.Fatal(err)
				}
			}
			if err := d.check(response.Content[media].Schema, value); err != nil {
				t.Errorf("%s as %s: %v", s.target, media, err)
			}
		}
	}
}
