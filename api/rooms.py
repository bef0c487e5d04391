from api.endpoint import routes

urlpatterns = routes()
