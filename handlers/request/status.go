package request

import (
	"net/http"

	"kernmap/engine/diag"
	"kernmap/permalink"
)

// The codes of the diagnostics that concern the request, not the input in it.
const (
	BadRequest  diag.Code = "bad_request"
	NotFound    diag.Code = "not_found"
	WrongMethod diag.Code = "wrong_method"
	CrossOrigin diag.Code = "cross_origin"
	RateLimited diag.Code = "rate_limited"
	Busy        diag.Code = "busy"
	TimedOut    diag.Code = "timed_out"
	Internal    diag.Code = "internal_error"
)

// Status gives the HTTP status for an error. Input that has no answer is 422.
func Status(err error) int {
	switch diag.From(err).Code {
	case BadRequest, "bad_option", permalink.NotALink, permalink.Damaged, permalink.Newer:
		return http.StatusBadRequest
	case CrossOrigin, permalink.WrongKey:
		return http.StatusForbidden
	case NotFound, permalink.NoSuchLink:
		return http.StatusNotFound
	case WrongMethod:
		return http.StatusMethodNotAllowed
	case diag.TooLarge, TimedOut: // the same request would only take as long again
		return http.StatusRequestEntityTooLarge
	case RateLimited:
		return http.StatusTooManyRequests
	case Internal:
		return http.StatusInternalServerError
	case Busy, permalink.StoreLocked, permalink.StoreUnavailable:
		return http.StatusServiceUnavailable
	case permalink.StoreFull:
		return http.StatusInsufficientStorage
	}
	return http.StatusUnprocessableEntity
}
