// Package request holds what pages and the API share: a request's body, form
// and public address, and the status that an error deserves.
package request

import (
	"context"
	"io"
	"net/http"

	"kernmap/engine/diag"
)

// MaxUpload is the largest file that the server takes.
const MaxUpload = 128 << 20

// MaxBody leaves room for the form around the largest file.
const MaxBody = MaxUpload + 1<<20

// Facts are what the server has found out about a request before a handler runs.
type Facts struct {
	// Base is the server's public address with its sub-path, and no final slash.
	Base string
	// LinkBase is what shared links start with: Base, or another site. IsLocal says that nobody set either, and that Base is loopback.
	LinkBase string
	IsLocal  bool
	// Client is the sender's IP address, or for IPv6 its /64.
	Client string
}

type factsKey struct{}

// WithFacts gives the request with the facts attached.
func WithFacts(r *http.Request, facts Facts) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), factsKey{}, facts))
}

// FactsOf gives what WithFacts attached.
func FactsOf(r *http.Request) Facts {
	facts, _ := r.Context().Value(factsKey{}).(Facts)
	return facts
}

// heldBody is a body that is already in memory.
type heldBody struct {
	io.ReadCloser
	data []byte
	// fields keeps the parsed form, since parsing overwrites data.
	fields *Fields
}

// Hold makes data the request's body, which Body and Form then use without a copy. A server calls it before any handler.
func Hold(r *http.Request, data []byte) {
	r.Body = &heldBody{ReadCloser: http.NoBody, data: data}
}

// Body gives the whole body. Use it or Form, not both.
func Body(r *http.Request) []byte { return r.Body.(*heldBody).data }

// TooLarge refuses a body beyond MaxBody.
func TooLarge() error {
	return diag.Errorf(diag.TooLarge, "the upload is larger than the limit of %d MiB", MaxUpload>>20).
		Try("Use the kernmap command, which reads a binary of any size in place.")
}

// Incomplete refuses a body that broke off or took too long.
func Incomplete() error {
	return diag.Errorf(BadRequest, "the upload broke off before its end").Try("Send it again.")
}

// NoRoute refuses an address that no handler has.
func NoRoute() error {
	return diag.Errorf(NotFound, "there is nothing at this address").Try("Check that the link is whole.")
}

// Failed stands for a handler's panic.
func Failed() error {
	return diag.Errorf(Internal, "`kernmap` failed on this request, through a fault of its own").
		Try("Please report it, with the input if you can share it.")
}
