//go:build js && wasm

// Wasm is the static site's engine. static/src/site/workers/engine.ts runs it, with the site's origin and folder as arguments.
package main

import (
	"net/http"
	"os"
	"runtime/debug"
	"syscall/js"

	"kernmap/web/staticsite"
)

func main() {
	// There is one thread, so every collection delays a keystroke.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(1 << 30)
	site := staticsite.New(os.Args[1], os.Args[2])
	js.Global().Set("answer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		asked, done := args[0], args[1]
		go func() { done.Invoke(replyToJS(site.Answer(requestFromJS(asked)))) }()
		return nil
	}))
	select {}
}

func requestFromJS(asked js.Value) staticsite.Request {
	body := make([]byte, asked.Get("body").Length())
	js.CopyBytesToGo(body, asked.Get("body"))
	header, pairs := http.Header{}, asked.Get("headers")
	for i := range pairs.Length() {
		header.Add(pairs.Index(i).Index(0).String(), pairs.Index(i).Index(1).String())
	}
	return staticsite.Request{Method: asked.Get("method").String(), Route: asked.Get("route").String(), Header: header, Body: body}
}

func replyToJS(reply *staticsite.Reply) map[string]any {
	body := js.Global().Get("Uint8Array").New(reply.Body.Len())
	js.CopyBytesToJS(body, reply.Body.Bytes())
	var headers []any
	for name := range reply.Headers {
		headers = append(headers, []any{name, reply.Headers.Get(name)})
	}
	return map[string]any{"status": reply.Status, "headers": headers, "body": body}
}
