package permalink

import "kernmap/engine/diag"

// The codes of the diagnostics about short links.
const (
	NoSuchLink       diag.Code = "no_such_link"
	WrongKey         diag.Code = "wrong_delete_key"
	StoreFull        diag.Code = "store_full"
	StoreLocked      diag.Code = "store_locked"
	StoreUnavailable diag.Code = "store_unavailable"
)

// MaxStored bounds the path behind one short link, in bytes.
const MaxStored = 8 << 20

// Store keeps the paths behind short links. Package store has the one that a server uses.
type Store interface {
	// Put stores a State's Path under a new id.
	Put(path string) (Stored, error)
	// Get gives the path behind a short link.
	Get(id string) (string, error)
	// Delete removes a short link for whoever has its key.
	Delete(id, key string) error
}

// Stored names a short link. Only its creator is ever told the DeleteKey.
type Stored struct {
	ID        string `json:"id"`
	DeleteKey string `json:"delete_key"`
}

// ShortID drops the punctuation that follows a short link's id in a sentence.
func ShortID(text string) string { return leadingToken(text) }

// ShortIDIn gives the id in a short link, and false for any other text.
func ShortIDIn(text string) (id string, ok bool) {
	if !IsLink(text) {
		return "", false
	}
	path, tail := locate(text)
	return ShortID(tail), path == ShortPath
}
