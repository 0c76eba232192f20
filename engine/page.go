package engine

import (
	"errors"
	"io/fs"

	"github.com/dyetrace/dyetrace/engine/internal/folder"
	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Audit reads the folder's audit. It is nil if the folder holds an ordinary study.
func (s *Stored) Audit() (*result.Audit, error) {
	var audit result.Audit
	err := jsondoc.ReadFile(s.folder.Path(folder.AuditName), "audit", result.AuditFormat, &audit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &audit, err
}
