package api

import (
	"cmp"
	"net/http"
	"reflect"
	"strconv"
	"strings"
)

// object is a JSON object of the description.
type object = map[string]any

func (a *API) openAPIEndpoints() []endpoint {
	return []endpoint{{
		method: http.MethodGet, path: "/openapi.json", summary: "Describe this API", reply: object{},
		serve: func(c *call) (any, error) { return a.describe(c.Base), nil },
	}}
}

// describe derives the OpenAPI description from the endpoints and the Go types of their replies.
func (a *API) describe(base string) object {
	types, paths := newSchemas(), map[string]object{}
	for _, e := range a.endpoints() {
		path := Prefix + e.path
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(e.method)] = e.describe(types)
	}
	return object{
		"openapi": "3.1.0",
		"info": object{
			"title": "kernmap", "version": cmp.Or(a.version, "devel"),
			"description": "The kernarg segment and SGPRs of AMDGPU kernels. Later releases may add keys to replies.",
		},
		"servers":    []object{{"url": base}},
		"paths":      paths,
		"components": object{"schemas": types.named},
	}
}

func (e endpoint) describe(types *schemas) object {
	success := object{}
	if e.reply != nil {
		success["application/json"] = object{"schema": types.of(reflect.TypeOf(e.reply))}
	}
	for _, media := range e.media {
		success[media] = object{"schema": object{"type": "string"}}
	}
	operation := object{
		"operationId": strings.ToLower(e.method) + strings.NewReplacer("/", "_", ".", "_", "{", "", "}", "").Replace(e.path),
		"summary":     e.summary,
		"parameters":  e.describeParameters(),
		"responses": object{
			strconv.Itoa(e.status): object{"description": http.StatusText(e.status), "content": success},
			"default": object{
				"description": "A refusal, with its cause and what to try",
				"content":     object{"application/json": object{"schema": types.of(reflect.TypeFor[failure]())}},
			},
		},
	}
	if content := e.describeBody(); len(content) > 0 {
		operation["requestBody"] = object{"required": true, "description": e.body, "content": content}
	}
	return operation
}

func (e endpoint) describeParameters() []object {
	described := []object{}
	for segment := range strings.SplitSeq(e.path, "/") {
		if name := strings.Trim(segment, "{}"); name != segment {
			described = append(described, object{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}})
		}
	}
	for _, p := range e.parameters {
		schema := object{"type": cmp.Or(p.kind, "string")}
		if p.choices != nil {
			schema["enum"] = p.choices
		}
		described = append(described, object{"name": p.name, "in": "query", "description": p.help, "schema": schema})
	}
	return described
}

func (e endpoint) describeBody() object {
	content := object{}
	if e.body != "" {
		content["application/octet-stream"] = object{"schema": object{"type": "string", "format": "binary"}}
	}
	if len(e.parts) > 0 {
		properties := object{}
		for _, p := range e.parts {
			properties[p.name] = object{"type": "string", "format": "binary", "description": p.help}
		}
		content["multipart/form-data"] = object{"schema": object{"type": "object", "properties": properties}}
	}
	return content
}
