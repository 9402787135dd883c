from memtend_tui.session.external_editor import edited_outside

__all__ = ["edited_outside"]
