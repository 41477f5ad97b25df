// Package store keeps short links in a file, which several servers may share.
package store

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"kernmap/engine/diag"
	"kernmap/permalink"
)

const (
	// DefaultCap bounds the store's file, in bytes.
	DefaultCap = 1 << 30

	storeFile   = "short-links.db"
	linksBucket = "links"
)

// Store keeps short links in one bbolt file. It holds the file only during an operation, so nothing
// is created until a link is, and a backup or another server can take the file's lock in between.
type Store struct {
	path     string // empty where there is no data folder
	capacity int64

	// mu admits one operation at a time, and guards what follows.
	mu               sync.Mutex
	reading, writing patience
	// damagedVersion is the modification time of a file that bbolt could not open.
	damagedVersion time.Time
}

// New gives the store in dir, or in the user's data folder for "". A capacity of 0 is DefaultCap.
func New(dir string, capacity int64) *Store {
	s := &Store{capacity: cmp.Or(capacity, DefaultCap), reading: patience{wait: readWait}, writing: patience{wait: writeWait}}
	if dir == "" {
		dir = userDataDir()
	}
	if dir != "" {
		s.path = filepath.Join(dir, storeFile)
	}
	return s
}

// Put stores a State's Path under a new id, and returns once it is on disk.
func (s *Store) Put(path string) (permalink.Stored, error) {
	if len(path) > permalink.MaxStored {
		return permalink.Stored{}, diag.Errorf(diag.TooLarge, "compressed, the input is larger than a short link's limit of %d MiB", permalink.MaxStored>>20).
			Try("Share a layout-only link, or cut the text down to the kernel.")
	}
	stored := permalink.Stored{ID: secret(), DeleteKey: secret()}
	hash := sha256.Sum256([]byte(stored.DeleteKey))
	err := s.update(s.capacity, func(links *bbolt.Bucket) error {
		return links.Put([]byte(stored.ID), append(hash[:], path...))
	})
	if err != nil {
		return permalink.Stored{}, err
	}
	return stored, nil
}

// Get gives the path behind a short link. Punctuation after the id is ignored.
func (s *Store) Get(id string) (string, error) {
	_, path, err := s.record(id)
	return path, err
}

// Delete removes a short link for whoever has its key.
func (s *Store) Delete(id, key string) error {
	want, _, err := s.record(id)
	if err != nil {
		return err
	}
	if got := sha256.Sum256([]byte(key)); subtle.ConstantTimeCompare(got[:], []byte(want)) != 1 {
		return diag.Errorf(permalink.WrongKey, "this is not the short link's delete key").Try("Give the key that came with the link.")
	}
	// No cap applies: a transaction needs fresh pages, and a full store must still shrink.
	return s.update(0, func(links *bbolt.Bucket) error { return links.Delete([]byte(permalink.ShortID(id))) })
}

func (s *Store) record(id string) (keyHash, path string, err error) {
	var record string
	err = s.view(func(links *bbolt.Bucket) { record = string(links.Get([]byte(permalink.ShortID(id)))) })
	if err != nil {
		return "", "", err
	}
	if len(record) <= sha256.Size {
		return "", "", diag.Errorf(permalink.NoSuchLink, "this server has no such short link").
			Try("Its creator may have deleted it, or it may be cut short or belong to another server.")
	}
	return record[:sha256.Size], record[sha256.Size:], nil
}

// secret gives 130 random bits as letters and digits.
func secret() string { return strings.ToLower(rand.Text()) }

func (s *Store) isEmpty() bool {
	info, err := os.Stat(s.path)
	return os.IsNotExist(err) || err == nil && info.Size() == 0
}
