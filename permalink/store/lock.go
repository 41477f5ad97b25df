package store

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// A reader outwaits any write. A writer gives up sooner, since readers queue behind it.
	readWait, writeWait = 10 * time.Second, 2 * time.Second
	retryDelay          = time.Millisecond
)

// patience is how long one kind of operation waits for the file's lock.
type patience struct {
	wait time.Duration
	// refusedUntil spares queued operations their own wait for a lock that was just refused.
	refusedUntil time.Time
}

// openInTurn opens the file once its lock is free. That lock has no queue, so a busy server would take it
// again and again before another could. So whoever is next holds a second file, the turnstile, while waiting.
func (s *Store) openInTurn(options bbolt.Options) (*bbolt.DB, error) {
	p := &s.writing
	if options.ReadOnly {
		p = &s.reading
	}
	if time.Now().Before(p.refusedUntil) {
		return nil, bolterrors.ErrTimeout
	}
	ctx, cancel := context.WithTimeout(context.Background(), p.wait)
	defer cancel()
	turnstile := flock.New(s.path + ".lock")
	defer turnstile.Close()
	_, _ = turnstile.TryLockContext(ctx, retryDelay) // it only makes the wait fair, so a read-only folder does without

	options.Timeout = time.Nanosecond // one try: bbolt's own retries are 50 ms apart
	for {
		db, err := s.open(options)
		if !errors.Is(err, bolterrors.ErrTimeout) {
			return db, err
		}
		if ctx.Err() != nil {
			p.refusedUntil = time.Now().Add(p.wait)
			return nil, err
		}
		time.Sleep(retryDelay)
	}
}

// open is bbolt.Open, which panics on a damaged list of free pages, with the file locked and mapped.
func (s *Store) open(options bbolt.Options) (db *bbolt.DB, err error) {
	// The mapping of a failed try cannot be freed, so the same file is not tried twice.
	if !options.ReadOnly && !s.damagedVersion.IsZero() && s.damagedVersion.Equal(s.modified()) {
		return nil, errDamaged
	}
	var file *os.File
	options.OpenFile = func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag, mode)
		return file, err
	}
	defer func() {
		if recover() != nil {
			s.damagedVersion, err = s.modified(), errDamaged
			unlock(file)
			_ = file.Close()
		}
	}()
	return bbolt.Open(s.path, 0o600, &options)
}

func (s *Store) modified() time.Time {
	info, err := os.Stat(s.path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
