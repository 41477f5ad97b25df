package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"kernmap/engine/diag"
	"kernmap/permalink"
)

const (
	metaBucket  = "meta"
	formatKey   = "format"
	storeFormat = "1"

	otherLinksHint = "Full and layout-only links need no storage, and still work."
)

var errDamaged = errors.New("its file is damaged or belongs to another program")

// view reads the links. It skips read where none was ever stored.
func (s *Store) view(read func(links *bbolt.Bucket)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.explain("read", s.read(read))
}

func (s *Store) read(read func(links *bbolt.Bucket)) error {
	if s.isEmpty() {
		return nil
	}
	return s.transact(bbolt.Options{ReadOnly: true}, func(tx *bbolt.Tx) error {
		if info, err := os.Stat(s.path); err != nil || info.Size() < tx.Size() {
			return errDamaged
		}
		if first, _ := tx.Cursor().First(); first == nil {
			return nil
		}
		meta, links := tx.Bucket([]byte(metaBucket)), tx.Bucket([]byte(linksBucket))
		if meta != nil && string(meta.Get([]byte(formatKey))) != storeFormat {
			return errors.New("its file was written by a newer kernmap")
		}
		if meta == nil || links == nil {
			return errDamaged
		}
		read(links)
		return nil
	})
}

// update changes the links durably, keeping the file within capacity unless that is 0.
func (s *Store) update(capacity int64, change func(links *bbolt.Bucket) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.explain("written", s.write(capacity, change))
}

func (s *Store) write(capacity int64, change func(links *bbolt.Bucket) error) error {
	if s.path == "" {
		return errors.New("the server has no data folder")
	}
	dir := filepath.Dir(s.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if s.isEmpty() {
		defer syncDir(filepath.Dir(dir))
		defer syncDir(dir)
	}
	// Reading first leaves a damaged or newer file exactly as it is.
	if err := s.read(func(*bbolt.Bucket) {}); err != nil {
		return err
	}
	return s.transact(bbolt.Options{MaxSize: int(capacity)}, func(tx *bbolt.Tx) error {
		meta, err := tx.CreateBucketIfNotExists([]byte(metaBucket))
		if err != nil {
			return err
		}
		links, err := tx.CreateBucketIfNotExists([]byte(linksBucket))
		if err != nil {
			return err
		}
		return errors.Join(meta.Put([]byte(formatKey), []byte(storeFormat)), change(links))
	})
}

// transact opens the file for one transaction. bbolt panics or faults on a damaged page.
func (s *Store) transact(options bbolt.Options, run func(*bbolt.Tx) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	db, err := s.openInTurn(options)
	if err != nil {
		return err
	}
	defer db.Close()
	if options.ReadOnly {
		return db.View(run)
	}
	// bbolt would grow the file 16 MiB at a time, and so find a small cap reached early.
	db.AllocSize = 32 << 10
	return db.Update(run)
}

// explain words a fault for the person who asked, without the server's paths.
func (s *Store) explain(verb string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, bolterrors.ErrMaxSizeReached):
		return diag.Errorf(permalink.StoreFull, "the store of short links is full").
			Try("%s Whoever runs the server can raise `--store-cap`.", otherLinksHint)
	case errors.Is(err, bolterrors.ErrTimeout):
		return diag.Errorf(permalink.StoreLocked, "the store of short links is locked by another program").
			Try("Try again in a moment. %s", otherLinksHint)
	}
	return diag.Errorf(permalink.StoreUnavailable, "the store of short links cannot be %s: %v", verb, diag.WithoutPath(err)).
		Try("%s Whoever runs the server can choose another folder with `--data`.", otherLinksHint)
}

// syncDir makes a new file's name durable. Windows cannot sync a folder, and needs not.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// userDataDir gives kernmap's folder among the user's data, or "" where the user has none.
func userDataDir() string {
	root, err := os.UserConfigDir() // macOS and Windows keep data there too
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		root, err = os.UserHomeDir()
		root = filepath.Join(root, ".local", "share")
		if xdg := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(xdg) {
			root, err = xdg, nil
		}
	}
	if err != nil {
		return ""
	}
	return filepath.Join(root, "kernmap")
}
