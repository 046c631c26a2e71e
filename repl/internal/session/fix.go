package session

import "github.com/ravel-go/ravel/internal/diagnose"

type edit struct{}

func (s *Session) watchLoops() {}

func (s *Session) fixes([]*diagnose.Finding) []edit { return nil }

func applyEdits(_, text string, _ []edit) string { return text }
